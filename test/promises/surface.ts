// All that a user's program can rely on, as plain data: one entry for each tool, route, command and setting.
import { z } from "zod";
import { allOperations } from "#app";
import { SettingsSchema } from "#kernel";
import { resultSchema } from "#runtime";
import { program } from "../../src/cli/program.ts";

function bare(schema) {
  const json = z.toJSONSchema(schema, {
    io: "input",
    override({ jsonSchema }) {
      delete jsonSchema.description;
      if (jsonSchema.format && jsonSchema.format !== "regex") delete jsonSchema.pattern;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  return { ...json, $schema: undefined };
}

/** Such as `messages[].text`. */
function fieldsOf({ properties = {}, items, anyOf = [], oneOf = [] }, path = "") {
  const own = Object.entries(properties).flatMap(([name, field]) => {
    const inner = fieldsOf(field, path ? `${path}.${name}` : name);
    return inner.length > 0 ? inner : [path ? `${path}.${name}` : name];
  });
  const nested = [...anyOf, ...oneOf].flatMap((member) => fieldsOf(member, path));
  return [...new Set([...own, ...nested, ...(items ? fieldsOf(items, `${path}[]`) : [])])];
}

const toolOf = (operation) => ({
  route: operation.http,
  status: operation.creates ? 201 : 200,
  toolset: operation.toolset ?? "bus",
  callers: [
    ...{ member: ["member", "person", "admin"], person: ["person", "admin"], admin: ["admin"] }[operation.who],
    ...(operation.onRequest ? ["on request"] : []),
  ],
  offered: [...(operation.unlisted ? [] : ["listed"]), ...(operation.upload ? ["upload"] : [])],
  aliases: [...(operation.aliases ?? []), ...Object.keys(operation.argumentAliases ?? {}).map((name) => `{${name}}`)],
  input: bare(operation.input),
  gives: fieldsOf(resultSchema(operation)),
});

/** As a schema, so that an argument or flag that becomes required is caught as a tool's is. */
function commandsOf(command, name = command.name()) {
  const parts = [
    ...command.registeredArguments.map((argument, at) => [`#${at + 1}`, argument, argument.required]),
    ...command.options.flatMap((option) =>
      [option.long, option.short].filter(Boolean).map((flag) => [flag, option, option.mandatory]),
    ),
  ];
  const shapeOf = (part) => ({
    type: part.negate || part.isBoolean?.() ? "boolean" : "string",
    enum: part.argChoices,
    default: part.defaultValue,
  });
  const input = {
    properties: Object.fromEntries(parts.map(([key, part]) => [key, shapeOf(part)])),
    required: parts.filter(([, , isRequired]) => isRequired).map(([key]) => key),
  };
  return [
    [`command ${name}`, { aliases: command.aliases(), input }],
    ...command.commands.flatMap((child) => commandsOf(child, `${name} ${child.name()}`)),
  ];
}

/** `routes` are those of the server's router. The ones that belong to an operation are in its entry. */
export function currentSurface(routes) {
  const operations = allOperations();
  const belongs = (route) =>
    operations.some(({ http }) => http === route.replace(/^PUT/, http.split(" ")[0]).replace(/ (\/chat)?\/api/, " "));
  const others = routes.map(({ method, path }) => `${method} ${path}`).filter((route) => !route.endsWith("*"));
  const entries = [
    ...operations.map((operation) => [`tool ${operation.name}`, toolOf(operation)]),
    ...others.filter((route) => !belongs(route)).map((route) => [`route ${route}`, {}]),
    ...commandsOf(program),
    ...Object.entries(SettingsSchema.shape).map(([name, schema]) => [
      `setting ${name}`,
      { default: String(schema.parse(undefined) ?? ""), input: bare(schema) },
    ]),
  ];
  return JSON.parse(JSON.stringify(Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)))));
}
