import { expect, test } from "vitest";
import { splitRoute, TOOLSETS } from "#kernel";
import { startBus } from "#test";

const BUS_TOOLS = `whoami status list_agents set_status send_message read_inbox wait_for_messages reply ack_message
  report_progress get_message get_thread board_list board_get board_put create_room join_room add_member list_rooms
  send_room_message read_room list_my_tasks update_task propose_plan get_plan post_result create_task claim_task
  reserve_files release_files get_briefing search`.split(/\s+/);

const toolsOf = async (client) => (await client.rpc("tools/list")).result.tools;

/** A schema and every schema inside it. */
const partsOf = (schema) => [
  schema,
  ...[...Object.values(schema.properties ?? {}), schema.items ?? []].flat().flatMap(partsOf),
];

async function everyTool() {
  const bus = await startBus({ agents: [] });
  const tools = await toolsOf(await bus.register("codex", { toolsets: [...TOOLSETS] }));
  return tools.map((tool) => [tool, bus.app.dispatcher.operations.find(({ name }) => name === tool.name)]);
}

test("a new key is offered the bus toolset and nothing else, in under 24 KB", async () => {
  const { codex } = await startBus();
  const tools = await toolsOf(codex);
  expect(tools).toHaveLength(32);
  expect(tools.map(({ name }) => name).sort()).toEqual(BUS_TOOLS.toSorted());
  expect(Buffer.byteLength(JSON.stringify(tools))).toBeLessThan(24_000);
});

test("every tool's input is a plain object without unions or references, and no output schema is published", async () => {
  for (const [tool] of await everyTool()) {
    expect(tool.inputSchema.type, tool.name).toBe("object");
    expect(tool, tool.name).not.toHaveProperty("outputSchema");
    for (const part of partsOf(tool.inputSchema)) {
      expect(part.type, tool.name).toBeTypeOf("string");
      for (const keyword of ["anyOf", "oneOf", "allOf", "$ref"]) expect(part, tool.name).not.toHaveProperty([keyword]);
    }
  }
});

test("every tool says what it does and whether it only reads, and every other takes an idempotency key", async () => {
  for (const [{ name, description, annotations, inputSchema }, { effect }] of await everyTool()) {
    expect(description, name).toMatch(/^\S.{20,}\.$/s);
    expect(annotations.readOnlyHint === true, name).toBe(effect === "read");
    expect("idempotency_key" in inputSchema.properties, name).toBe(effect !== "read");
  }
});

test("OpenAPI describes every route once, with its path parameters", async () => {
  const bus = await startBus({ agents: [] });
  const { paths } = await (await fetch(`${bus.url}/api/openapi.json`)).json();
  for (const { name, http } of bus.app.dispatcher.operations) {
    const { method, path } = splitRoute(http);
    const described = paths[path.replace(/:(\w+)(\{.*\})?/g, "{$1}")]?.[method.toLowerCase()];
    expect(described?.operationId, http).toBe(name);
    const inPath = described.parameters.filter((parameter) => parameter.in === "path" && parameter.schema);
    expect(inPath.length, http).toBe(path.split(":").length - 1);
  }
});
