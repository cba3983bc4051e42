// The client's declarations, with every operation's types spelled out, so that a script needs neither zod nor our source.
import { readFileSync, writeFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";
import ts from "typescript";
import { z } from "zod";
import { allOperations } from "#app";
import { type JsonSchema, type Operation, resultSchema } from "#runtime";

const objectOf = (properties: Record<string, JsonSchema>): JsonSchema => ({
  type: "object",
  properties,
  required: Object.keys(properties),
});

const describe = (operation: Operation): JsonSchema => ({
  description: operation.summary,
  ...objectOf({ input: z.toJSONSchema(operation.input, { io: "input" }), output: resultSchema(operation) }),
});

// The rest need a person's cookie, which a script does not have.
const callable = allOperations().filter(({ who, onRequest }) => who === "member" || onRequest);
const schema = objectOf(Object.fromEntries(callable.map((operation) => [operation.name, describe(operation)])));
const options = { additionalProperties: false, ignoreMinAndMaxItems: true, bannerComment: "" };

writeFileSync("dist/client/operations.d.ts", await compile(schema as never, "Operations", options));
writeFileSync(
  "dist/client/index.d.ts",
  ts.transpileDeclaration(readFileSync("src/client/index.ts", "utf8"), {}).outputText,
);
