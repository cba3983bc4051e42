import { z } from "zod";
import { boundedInputFrom, inputFrom } from "#assistant/http-tools";
import { ADDED_TOOL } from "#assistant/tools";
import { JsonObject } from "#kernel";
import { type JsonSchema, operation, type Services, validate } from "#runtime";
import type { Execution } from "./sandbox/execute.ts";
import { common, Definition, Source } from "./schema.ts";
import { callsOut, requireFunction, type VersionRow } from "./store.ts";

/** The line of whatever is not saved yet. No function can have this name. */
const UNSAVED = "(unsaved)";

const execute = async (services: Services, execution: Execution) =>
  (await import("./sandbox/execute.ts")).execute(services, execution);

/** The schema is checked outside the sandbox. */
const inputOf = (schema: JsonSchema) => boundedInputFrom(schema, "input_schema");

/** Refuses what could never be called. The source is loaded with no network, and its handler is not run. */
export async function checkDefinition(
  services: Services,
  { source, input_schema = {} }: Pick<z.output<typeof Definition>, "source" | "input_schema">,
  signal?: AbortSignal,
): Promise<void> {
  inputOf(input_schema);
  const { error } = await execute(services, { name: UNSAVED, source, signal });
  if (error) throw error;
}

const Returned = z.object({ value: z.unknown(), untrusted: z.literal(true) });

export const operationFor = ({
  name,
  description,
  input_schema,
}: Pick<VersionRow, "name" | "description" | "input_schema">) =>
  operation({
    ...ADDED_TOOL,
    name,
    summary: description,
    origin: "function",
    input: inputFrom(JSON.parse(input_schema)),
    output: Returned,
    async run({ db, sealer, services, hangUp }, input) {
      const { sealed_source, calls_out } = await requireFunction(db, name);
      const source = sealer.unseal(sealed_source);
      const outcome = await execute(services, { name, source, input, hasNetwork: calls_out === 1, signal: hangUp() });
      if (outcome.error) throw outcome.error;
      return { value: outcome.value, untrusted: true as const };
    },
  });

export const tryFunction = operation({
  ...common,
  name: "try_function",
  summary: "Run a function's source once, and save nothing. Its requests are really sent. A failure is a result.",
  http: "POST /function-trials",
  effect: "external",
  sensitive: true,
  input: z.object({ source: Source, input_schema: Definition.shape.input_schema, input: JsonObject.default({}) }),
  output: z.object({
    value: z.unknown().optional(),
    error: z.string().optional(),
    log: z.array(z.string()).describe("What it wrote to the console, and each request"),
    ms: z.int(),
    untrusted: z.literal(true),
  }),
  async run({ services, hangUp }, { source, input_schema = {}, input: given }) {
    const input = validate(inputOf(input_schema), given, ["input"]);
    const hasNetwork = callsOut(source);
    const { error, ...rest } = await execute(services, { name: UNSAVED, source, input, hasNetwork, signal: hangUp() });
    return { ...rest, error: error && `${error.message}\n${error.quoted}`.trim(), untrusted: true as const };
  },
});
