import { expect, test } from "vitest";
import { startBus } from "#test";

const keysOf = (page) => page.entries.map(({ key }) => key);

test.each(["mcp", "rest"])("over %s, a note is shared, and untrusted for all but its last writer", async (surface) => {
  const bus = await startBus();
  const [codex, claude] = [bus.codex.over(surface), bus.claude.over(surface)];
  const key = "decisions/db.v2";
  expect(await codex.call("board_get", { key })).toMatchObject({ entry: null });
  await codex.call("board_put", { key, value: "SQLite" });
  expect((await claude.call("board_get", { key })).entry).toMatchObject({ key, version: 1, untrusted: true });
  await claude.call("board_put", { key, value: "" });
  expect((await claude.call("board_get", { key })).entry).toMatchObject({
    value: "",
    version: 2,
    updated_by: "claude",
    untrusted: false,
  });
});

test("expected_version 0 creates, and of two writers from one version only one wins", async () => {
  const { codex, claude } = await startBus();
  const race = async (expected_version) =>
    (
      await Promise.all(
        [codex, claude].map((each) => each.outcome("board_put", { key: "k", value: "v", expected_version })),
      )
    ).sort();
  expect(await race(1)).toEqual(["conflict", "conflict"]);
  expect(await race(0)).toEqual(["conflict", "ok"]);
  expect(await race(1)).toEqual(["conflict", "ok"]);
  expect((await codex.call("board_get", { key: "k" })).entry.version).toBe(2);
});

test("a prefix is taken literally, and the list comes in pages", async () => {
  const { codex } = await startBus();
  for (const key of ["a_b/2", "a_b/1", "axb/1", "A_b/1", "a_b.z"]) await codex.call("board_put", { key, value: "v" });
  expect(keysOf(await codex.call("board_list", { prefix: "a_b/" }))).toEqual(["a_b/1", "a_b/2"]);
  expect(keysOf(await codex.call("board_list", { prefix: "%" }))).toEqual([]);

  const first = await codex.call("board_list", { limit: 3 });
  const second = await codex.call("board_list", { after: keysOf(first).at(-1) });
  expect([first.more, second.more]).toEqual([true, false]);
  expect([...keysOf(first), ...keysOf(second)]).toEqual(["A_b/1", "a_b.z", "a_b/1", "a_b/2", "axb/1"]);
});

test("a key or value outside its limits is refused", async () => {
  const { codex } = await startBus();
  const put = (key, value) => codex.outcome("board_put", { key, value });
  expect(await put("two words", "v")).toBe("invalid");
  expect(await put("k".repeat(201), "v")).toBe("too_long");
  expect(await put("k", "v".repeat(8001))).toBe("too_long");
  expect(await put("k".repeat(200), "v".repeat(8000))).toBe("ok");
});
