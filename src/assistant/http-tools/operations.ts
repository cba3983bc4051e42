import { z } from "zod";
import { forgetPolicies, KEPT_NAMES } from "#assistant/tools";
import { destinationOf } from "#assistant/vault";
import { conflict, invalid, isoTime, JsonObject, messageOf, Name, NewName, Text, unknownName } from "#kernel";
import { type Change, checkUrl, type JsonSchema, operation, toolsetTopic } from "#runtime";
import { URL_ARGUMENT } from "./calling.ts";
import { Method, RequestHeaders } from "./exchange.ts";
import { inputFrom } from "./input-schema.ts";
import { allHttpTools, type HttpTool, saveHttpTool } from "./store.ts";

const MAX_TOOLS = 100;
const MAX_SCHEMA_CHARS = 20_000;

const common = { who: "admin", toolset: "assistant" } as const;
const writing = { ...common, effect: "write", onRequest: true, sensitive: true } as const;

export const NewToolName = NewName.refine(
  (name) => !name.includes("__"),
  "must not hold __, which marks an MCP server's tools",
);
export const InputSchema = JsonObject.refine(
  (schema) => JSON.stringify(schema).length <= MAX_SCHEMA_CHARS,
  `must be at most ${MAX_SCHEMA_CHARS} characters`,
).describe("The JSON Schema of its arguments");

const Fields = z.object({
  description: Text.max(2000).describe("What it does and when to call it, for a model"),
  url: z.string().trim().min(1).max(2000).describe("{name} stands for that argument, and {{vault:name}} for a secret"),
  method: Method.optional().describe(
    "POST (the default), PUT and PATCH send the arguments as JSON; GET and DELETE as the query",
  ),
  headers: RequestHeaders.optional().describe("May hold {{vault:name}}"),
  input_schema: InputSchema.optional(),
});

const Saved = z.object({ name: z.string(), updated_by: z.string(), updated_at: z.string() });
const present = (tool: HttpTool) => ({ ...tool, updated_at: isoTime(tool.updated_at) });

function checkAddress({ settings }: Change, { url, input_schema: { required = [] } }: HttpTool) {
  const [one, other] = ["1", "2"].map((filler) => destinationOf(url.replace(URL_ARGUMENT, filler)));
  if (!one || one.origin !== other?.origin)
    throw invalid("An argument may stand in the URL's path or query, but not in its host.");
  if (url.includes("#")) throw invalid("url must not have a part after #, which is never sent.");
  for (const [, name = ""] of url.matchAll(URL_ARGUMENT))
    if (!required.includes(name))
      throw invalid(`The URL needs {${name}}, so input_schema must list it under required.`);
  try {
    checkUrl(settings, one, true);
  } catch (error) {
    throw invalid(messageOf(error));
  }
}

async function save(
  change: Change,
  before: Omit<HttpTool, "updated_by" | "updated_at">,
  given: Partial<z.output<typeof Fields>>,
) {
  const input_schema = (given.input_schema as JsonSchema | undefined) ?? before.input_schema;
  const tool = { ...before, ...given, input_schema, updated_by: change.actor.name, updated_at: change.now };
  inputFrom(input_schema);
  checkAddress(change, tool);
  await saveHttpTool(change, tool);
  change.emit("tool.saved", { subject: tool.name, audience: [toolsetTopic("assistant")] });
  return present(tool);
}

async function requireHttpTool(change: Change, name: string) {
  const tools = await allHttpTools(change);
  const found = tools.find((tool) => tool.name === name);
  if (found) return found;
  const names = tools.map((tool) => tool.name);
  throw unknownName("HTTP tool", name, names);
}

export const createHttpTool = operation({
  ...writing,
  name: "create_http_tool",
  summary:
    "Make a tool that calls a URL, for every member with the assistant toolset. An administrator approves it first.",
  http: "POST /http-tools",
  creates: true,
  input: z.object({
    name: NewToolName,
    ...Fields.shape,
  }),
  output: Saved,
  prepare: async ({ dispatcher }, { name }) => (await dispatcher.find(name)) !== undefined,
  async run(change, { name, ...given }, isTaken) {
    const tools = await allHttpTools(change);
    if (isTaken || KEPT_NAMES.has(name) || tools.some((tool) => tool.name === name))
      throw conflict(`There is already a tool named ${name}. Choose another name.`);
    if (tools.length >= MAX_TOOLS) throw invalid(`There are ${MAX_TOOLS} HTTP tools already. Delete one first.`);
    return save(change, { name, ...given, method: "POST", headers: {}, input_schema: {} }, given);
  },
});

export const updateHttpTool = operation({
  ...writing,
  name: "update_http_tool",
  summary: "Change an HTTP tool. What you leave out stays as it is. An administrator approves it first.",
  http: "PATCH /http-tools/:name",
  input: z.object({ name: Name, ...Fields.partial().shape }),
  output: Saved,
  run: async (change, { name, ...given }) => save(change, await requireHttpTool(change, name), given),
});

export const deleteHttpTool = operation({
  ...writing,
  name: "delete_http_tool",
  summary: "Delete an HTTP tool. An administrator approves it first.",
  http: "DELETE /http-tools/:name",
  input: z.object({ name: Name }),
  output: z.object({ name: z.string() }),
  async run(change, { name }) {
    await requireHttpTool(change, name);
    await change.db.deleteFrom("http_tools").where("name", "=", name).execute();
    await forgetPolicies(change.db, name);
    change.emit("tool.deleted", { subject: name, audience: [toolsetTopic("assistant")] });
    return { name };
  },
});

export const listHttpTools = operation({
  ...common,
  name: "list_http_tools",
  summary: "List the HTTP tools, each with its request.",
  http: "GET /http-tools",
  effect: "read",
  input: z.object({}),
  output: z.object({
    tools: z.array(
      Saved.extend({
        description: z.string(),
        method: z.string(),
        url: z.string(),
        headers: z.record(z.string(), z.string()),
        input_schema: JsonObject,
      }),
    ),
  }),
  run: async (view) => ({ tools: (await allHttpTools(view)).map(present) }),
});
