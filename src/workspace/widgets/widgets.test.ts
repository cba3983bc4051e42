import { expect, test } from "vitest";
import { HOUR } from "#kernel";
import { startBus } from "#test";

const shared = { visibility: "workspace" };

/** It is the morning of 10 May in Tokyo, and still the 9th in UTC. */
async function start() {
  const bus = await startBus({ toolsets: ["bus", "workspace"] });
  await bus.admin("set_time_zone", { time_zone: "Asia/Tokyo" });
  await bus.advance(Date.parse("2042-05-09T23:00Z") - bus.now());
  async function figures(type, source, spec) {
    const { id } = await bus.codex.call("create_widget", { title: "A widget", type, source, spec });
    return bus.codex.call("read_widget", { id });
  }
  const bars = async (source, spec) =>
    (await figures("chart", source, spec)).points.map(({ label, value }) => [label, value]);
  return { ...bus, figures, bars };
}

async function withOrders() {
  const bus = await start();
  const types = { city: "text", amount: "integer", paid: "boolean", on: "date", at: "datetime" };
  const columns = Object.entries(types).map(([name, type]) => ({ name, type }));
  const { id } = await bus.codex.call("create_table", { name: "Orders", columns });
  const rows = [
    { city: "Oslo", amount: 10, paid: true, on: "2041-01-01", at: "2042-05-09T14:59:00Z" },
    { city: "Oslo", amount: 5, paid: false, on: "2042-05-09", at: "2042-05-09T15:00:00Z" },
    { city: "Bern", amount: 40, paid: true, on: "2042-05-09", at: "2042-05-10T14:59:00Z" },
    { amount: 1, paid: true, on: "2042-05-11", at: "2042-05-10T15:00:00Z" },
  ];
  await bus.codex.call("save_table_rows", { id, rows });
  return { ...bus, table: id };
}

test("one shared widget shows each viewer only what they may see", async () => {
  const { codex, claude, signIn } = await start();
  await codex.call("create_todo", { title: "secret" });
  await codex.call("create_todo", { title: "ours", ...shared });
  await claude.call("create_todo", { title: "theirs" });
  const viewers = [codex, claude, await signIn("owner")];
  async function seen(type, source, spec) {
    const { id } = await codex.call("create_widget", { title: "To-dos", type, source, spec, ...shared });
    return Promise.all(viewers.map((viewer) => viewer.call("read_widget", { id })));
  }
  const values = async (...definition) => (await seen("stat", ...definition)).map(({ value }) => value);

  expect(await values("activity", { area: "items", days: 1 })).toEqual([3, 1, 4]);
  expect(await values("todos", {})).toEqual([2, 2, 3]);
  expect(await values("todos", { days: 1 })).toEqual([2, 2, 3]);
  expect(await values("todos", { mine: true })).toEqual([2, 1, 0]);
  expect((await seen("list", "todos")).map(({ items }) => items.map(({ title }) => title))).toEqual([
    ["ours", "secret"],
    ["theirs", "ours"],
    ["theirs", "ours", "secret"],
  ]);
});

test("items are filtered, and charted by day, owner and status", async () => {
  const { codex, claude, advance, figures, bars } = await start();
  await codex.call("create_todo", { title: "Pay rent", due_date: "2042-05-10", collection: "Money" });
  await codex.call("create_todo", { title: "Pay tax", due_date: "2042-05-01", status: "done" });
  await advance(17 * HOUR);
  await claude.call("create_todo", { title: "Paint", status: "doing", ...shared });

  const specs = [{ status: "open" }, { status: "done" }, { status: "doing" }, { overdue: true }, { days: 1 }];
  const counts = [];
  for (const spec of [...specs, { q: "PAY" }, { collection: "money" }]) {
    counts.push((await figures("stat", "todos", spec)).value);
  }
  expect(counts).toEqual([2, 1, 1, 1, 1, 2, 1]);
  expect(await figures("list", "todos", { limit: 1 })).toMatchObject({ items: [{ status: "doing" }], more: true });
  expect((await bars("todos", { days: 3 })).join(" ")).toBe("2042-05-09,0 2042-05-10,2 2042-05-11,1");
  expect((await bars("todos", { group_by: "owner" })).join(" ")).toBe("codex,2 claude,1");
  expect((await bars("todos", { group_by: "status" })).join(" ")).toBe("triage,1 next,0 doing,1 blocked,0 done,1");
  expect((await figures("stat", "collections")).value).toBe(1);
});

test("activity is listed, and charted by who did it", async () => {
  const { codex, claude, figures, bars } = await start();
  for (const client of [claude, claude, codex]) await client.call("send_room_message", { room: "general", text: "hi" });

  expect((await bars("activity", { area: "bus", group_by: "actor" })).join(" ")).toBe("claude,2 codex,1");
  expect((await bars("activity", { area: "bus", mine: true, days: 2 })).join(" ")).toBe("2042-05-09,0 2042-05-10,1");
  const { events } = await figures("list", "activity", { area: "bus", days: 1 });
  expect(events.map(({ actor }) => actor)).toEqual(["codex", "claude", "claude"]);
});

test("a table's rows are counted, measured, listed and charted", async () => {
  const { figures, bars } = await withOrders();
  const table = "orders";
  const stat = async (spec) => (await figures("stat", "table", { table, ...spec })).value;
  const chart = (spec) => bars("table", { table, ...spec });
  const none = [{ column: "city", value: "Rome" }];

  expect(await stat({ where: [{ column: "paid", value: true }] })).toBe(3);
  expect(await stat({ measure: "avg", of: "Amount" })).toBe(14);
  expect(await stat({ measure: "sum", of: "amount", where: none })).toBe(0);
  expect(await stat({ measure: "max", of: "amount", where: none })).toBe(null);
  expect(await figures("list", "table", { table, columns: ["amount"], limit: 2 })).toMatchObject({
    rows: [{ amount: 1 }, { amount: 40 }],
    more: true,
  });
  expect(await chart({ group_by: "city", measure: "sum", of: "amount" })).toEqual([
    ["Bern", 40],
    ["Oslo", 15],
    [null, 1],
  ]);
  expect((await chart({ group_by: "paid" })).join(" ")).toBe("true,3 false,1");
  expect((await chart({ group_by: "on", limit: 2 })).join(" ")).toBe("2042-05-09,2 2042-05-11,1");
  expect((await chart({ group_by: "on", days: 2 })).join(" ")).toBe("2042-05-09,2 2042-05-10,0");
  expect((await chart({ group_by: "at", days: 2 })).join(" ")).toBe("2042-05-09,1 2042-05-10,2");
});

test("a widget follows a renamed table, gives a hidden one away to nobody, and says when a column is gone", async () => {
  const { codex, claude, table } = await withOrders();
  const definition = { type: "stat", source: "table", spec: { table: "Orders", measure: "sum", of: "amount" } };
  const { id } = await codex.call("create_widget", { title: "Takings", ...definition, ...shared });
  await codex.call("update_table", { id: table, name: "Sales" });
  expect(await codex.call("read_widget", { id })).toMatchObject({ value: 56 });

  const hidden = { problem: expect.stringContaining("not shared with you"), unanswered: 0 };
  const asked = { ...definition, spec: { table } };
  expect(await claude.call("read_widget", { id })).toEqual(hidden);
  expect(await claude.call("preview_widget", asked)).toEqual(hidden);
  expect(await claude.outcome("create_widget", { title: "Peek", ...asked })).toBe("not_found");
  expect(await claude.outcome("update_widget", { id, position: 0 })).toBe("ok");

  await codex.call("drop_table_column", { id: table, column: "amount" });
  expect((await codex.call("read_widget", { id })).problem).toContain("amount");
});

test("a specification that cannot be read is refused with the reason, and nothing is stored", async () => {
  const { codex, table } = await withOrders();
  const refusals = [
    ["stat", "memories", {}, "source must be one of"],
    ["stat", "todos", { window: "7d" }, "takes only these fields"],
    ["stat", "files", { status: "open" }, "takes no spec.status"],
    ["stat", "todos", { days: 91 }, "at most 90"],
    ["chart", "files", { group_by: "status" }, "one of: day, owner"],
    ["stat", "table", { table, where: [{ column: "city", value: "東".repeat(900) }] }, "2500 bytes"],
    ["stat", "table", {}, "needs spec.table"],
    ["chart", "table", { table }, "needs spec.group_by"],
    ["chart", "table", { table, group_by: "city", days: 3 }, "dates or times"],
    ["stat", "table", { table, measure: "sum" }, "needs spec.of"],
    ["stat", "table", { table, measure: "sum", of: "city" }, "column of numbers"],
    ["list", "table", { table, sort: [{ column: "c1; drop table items" }] }, "column"],
    ["stat", "table", { table, where: [{ column: "amount", value: "many" }] }, "whole number"],
  ];
  for (const [type, source, spec, reason] of refusals) {
    const outcome = await codex.attempt("create_widget", { title: "Bad", type, source, spec });
    expect(outcome, reason).toMatchObject({ code: "invalid", detail: expect.stringContaining(reason) });
  }
  expect((await codex.call("list_widgets")).widgets).toEqual([]);
});

test("Home holds one's own widgets and the shared ones in order, for an administrator too", async () => {
  const { codex, signIn } = await start();
  const owner = await signIn("owner");
  const stat = { kind: "stat", source: "files" };
  await codex.call("create_widget", { title: "private", ...stat });
  await codex.call("create_widget", { title: "shared", ...stat, ...shared });
  await owner.call("create_widget", { title: "own", ...stat });
  const titles = async (input) => (await owner.call("list_widgets", input)).widgets.map(({ title }) => title);

  expect(await titles({})).toEqual(["private", "shared", "own"]);
  await owner.call("update_widget", { id: "own", position: 1.5, type: "list", spec: { limit: "3" } });
  expect(await titles({ on_home: true })).toEqual(["own", "shared"]);
  expect(await owner.outcome("update_widget", { id: "own", type: "stat" })).toBe("invalid");
  await codex.call("remove_widget", { id: "shared" });
  expect(await titles({ on_home: true })).toEqual(["own"]);
});
