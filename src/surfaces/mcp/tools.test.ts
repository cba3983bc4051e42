import { expect, test } from "vitest";
import { TOOLSETS } from "#kernel";
import { startBus } from "#test";

const toolsOf = async (client) => (await client.rpc("tools/list")).result.tools;

test("every bus tool is one that Codex runs unattended", async () => {
  for (const { name, annotations } of await toolsOf((await startBus()).codex)) {
    expect([{ readOnlyHint: true }, { destructiveHint: false, openWorldHint: false }], name).toContainEqual(
      annotations,
    );
  }
});

test("any other tool that deletes or overwrites says so, and one that only adds does not", async () => {
  const bus = await startBus();
  const tools = await toolsOf(await bus.register("clerk", { toolsets: TOOLSETS.filter((name) => name !== "bus") }));
  const hinted = (hint) =>
    tools.filter(({ annotations }) => annotations.destructiveHint === hint).map(({ name }) => name);
  const destructive = ["delete_table_row", "drop_table_column", "update_artifact", "archive_items", "remember"];
  expect(hinted(true)).toEqual(expect.arrayContaining(destructive));
  expect(hinted(false)).toEqual(expect.arrayContaining(["create_artifact", "add_table_row", "restore_items"]));
  const soundsDestructive = /^(delete|drop|update|archive|remove|forget|set|clear|unshare|cancel|stop|revoke)/;
  expect(hinted(false).filter((name) => soundsDestructive.test(name))).toEqual([]);
});
