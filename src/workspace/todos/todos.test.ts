import fc from "fast-check";
import { expect, test } from "vitest";
import { DAY, HOUR, isoTime } from "#kernel";
import { startBus } from "#test";

const start = () => startBus({ toolsets: ["bus", "workspace"] });
const titles = async (client, input = {}) => (await client.call("list_todos", input)).todos.map(({ title }) => title);

async function add(client, ...todos) {
  const made = [];
  for (const todo of todos) made.push(await client.call("create_todo", todo.title ? todo : { title: todo }));
  return made;
}

test("a new to-do is private, in triage and first in the list, and says who filed it", async () => {
  const { codex, claude, owner } = await start();
  const response = await codex.send("POST", "/api/todos", { title: "by a script", collection: "Ops" });
  expect(response.status).toBe(201);
  expect(await response.json()).toMatchObject({
    ...{ status: "triage", done: false, visibility: "private", source: "api", collections: ["Ops"] },
    ...{ notes: "", due_date: null, completed_at: null, assignee: null, task: null },
  });
  expect(await add(codex, "by an agent")).toMatchObject([{ source: "agent" }]);
  expect(await add(owner, "by a person")).toMatchObject([{ source: null }]);
  expect(await titles(owner)).toEqual(["by a person", "by an agent", "by a script"]);
  expect(await titles(claude)).toEqual([]);
});

test("done follows the lane, and unticking reopens into next", async () => {
  const { codex, advance } = await start();
  const [{ id }] = await add(codex, { title: "Renew", status: "blocked" });
  expect(await codex.call("update_todo", { id, done: false })).toMatchObject({ status: "blocked" });
  const done = await codex.call("complete_todo", { id: "renew" });
  expect(done).toMatchObject({ status: "done", done: true, completed_at: expect.any(String) });
  await advance(5000);
  expect((await codex.call("complete_todo", { id })).completed_at).toBe(done.completed_at);
  expect(await codex.call("update_todo", { id, done: false })).toMatchObject({ status: "next", completed_at: null });
  expect(await codex.outcome("update_todo", { id, done: true, status: "doing" })).toBe("invalid");
});

test("a script may send a whole to-do back with one field changed, and empties a field with null", async () => {
  const { codex } = await start();
  const [made] = await add(codex, { title: "Renew", notes: "soon", due_date: "2030-01-31", assignee: "claude" });
  const put = async (body) => (await codex.send("PUT", `/api/todos/${made.id}`, body)).json();
  const ticked = await put({ ...made, done: true });
  expect(ticked).toMatchObject({ status: "done", notes: "soon", due_date: "2030-01-31", assignee: "claude" });
  expect(await put({ ...ticked, status: "doing" })).toMatchObject({ status: "doing", done: false });
  expect(await put(made)).toMatchObject({ error: "conflict" });

  const kept = await codex.call("update_todo", { id: made.id, due_date: null, notes: "" });
  expect(kept).toMatchObject({ due_date: "2030-01-31", notes: "soon" });
  const emptied = { due_date: null, notes: "", assignee: null };
  expect(await put(emptied)).toMatchObject(emptied);
});

test("a due date must be a day of the calendar", async () => {
  const { codex } = await start();
  for (const due_date of ["2027-02-29", "31/01/2027", "2027-1-5", "2027-01-05T00:00:00Z", "tomorrow"]) {
    expect(await codex.attempt("create_todo", { title: "x", due_date })).toMatchObject({
      code: "invalid",
      detail: expect.stringContaining("YYYY-MM-DD"),
    });
  }
  expect(await codex.outcome("create_todo", { title: "x", due_date: "2028-02-29" })).toBe("ok");
});

test("the list filters by lane, assignee and date, and sorts undated and finished to-dos last", async () => {
  const { codex } = await start();
  await add(
    codex,
    { title: "old", due_date: "2001-01-01", status: "doing" },
    { title: "finished", due_date: "2000-01-01", done: true },
    { title: "far", due_date: "2999-01-01", assignee: "claude" },
    { title: "just finished", done: true },
    "undated",
  );
  expect(await titles(codex, { status: "open" })).toEqual(["undated", "far", "old"]);
  expect(await titles(codex, { status: "doing" })).toEqual(["old"]);
  expect(await titles(codex, { assignee: "@Claude" })).toEqual(["far"]);
  expect(await titles(codex, { sort: "due" })).toEqual(["finished", "old", "far", "undated", "just finished"]);
  expect(await titles(codex, { done_last: true })).toEqual(["undated", "far", "old", "just finished", "finished"]);
  expect(await titles(codex, { collection: "unknown" })).toEqual([]);
  expect((await codex.call("list_todos", { due_by: "today" })).todos).toMatchObject([
    { title: "finished", overdue: false },
    { title: "old", overdue: true },
  ]);
});

test("today is the workspace's, so a to-do is overdue in one time zone while it is due in another", async () => {
  const { codex, owner, advance, now } = await start();
  await advance(DAY + 12 * HOUR - (now() % DAY));
  const due_date = isoTime(now()).slice(0, 10);
  await add(codex, { title: "Renew", due_date });
  expect(await codex.call("list_todos")).toMatchObject({ today: due_date, todos: [{ overdue: false }] });
  await owner.call("set_time_zone", { time_zone: "Pacific/Kiritimati" });
  const tomorrow = isoTime(now() + DAY).slice(0, 10);
  expect(await codex.call("list_todos")).toMatchObject({ today: tomorrow, todos: [{ overdue: true }] });
});

test("any series of moves gives the order that was asked for, also among equal positions", async () => {
  const { codex } = await start();
  let order = (await add(codex, ..."abcde")).map(({ title }) => title);
  for (const id of order) await codex.call("update_todo", { id, position: 1e9 });
  order = await titles(codex);
  const letter = fc.constantFrom(...order);
  const moves = fc.sample(fc.tuple(letter, fc.constantFrom("before", "after"), letter), { seed: 8, numRuns: 40 });
  // Each of these halves the same gap, until there is none.
  const crowding = Array.from({ length: 40 }, (_, turn) => ["bc"[turn % 2], "after", "a"]);

  for (const [id, side, anchor] of [...moves, ...crowding].filter(([id, , anchor]) => id !== anchor)) {
    await codex.call("update_todo", { id, [side]: anchor });
    order = order.filter((title) => title !== id);
    order.splice(order.indexOf(anchor) + (side === "after" ? 1 : 0), 0, id);
    expect(await titles(codex)).toEqual(order);
  }
});

test("a to-do cannot be put beside itself, or beside one that is hidden", async () => {
  const { codex, claude } = await start();
  const [[{ id }], [hidden]] = [await add(codex, "mine"), await add(claude, "theirs")];
  expect(await codex.outcome("update_todo", { id, after: id })).toBe("invalid");
  expect(await codex.outcome("update_todo", { id, after: hidden.id })).toBe("not_found");
});

test("a collection reads its to-dos as a checklist", async () => {
  const { codex } = await start();
  await add(codex, { title: "Renew", due_date: "2030-01-31", assignee: "claude", notes: "by card", collection: "Ops" });
  expect(JSON.stringify(await codex.call("get_collection", { id: "Ops" }))).toContain(
    "[ ] next, due 2030-01-31, assigned to claude\\nby card",
  );
});
