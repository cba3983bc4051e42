import { expect, test } from "vitest";
import { eventsAfter } from "#runtime";
import { headSeq } from "#storage";
import { calls, startAssistant, texts, until } from "#test";

const written = (client, { id }, text) =>
  until(async () => {
    const followed = await client.call("follow_run", { id });
    return followed.run.text === text && followed;
  });

test("a page that reloads in mid-answer finds the run and its text, and follows it to the end", async () => {
  const bus = await startAssistant();
  const { owner, model } = bus;
  model.script({ hold: "Once upon" });
  const { thread_id } = await bus.mail(owner, "Tell a story");
  const stream = await model.held();

  const [run] = (await owner.call("list_runs", { thread_id, live: true })).runs;
  const { cursor } = await written(owner, run, "Once upon");
  const head = await headSeq(bus.app.services.db);
  const next = owner.call("follow_run", { id: run.id, cursor });
  stream.write(" a time");

  expect((await next).run).toMatchObject({ status: "running", text: "Once upon a time" });
  expect((await eventsAfter(bus.app.services.db, head, 10)).filter(({ subject }) => subject === run.id)).toEqual([]);

  const last = owner.call("follow_run", { id: run.id, cursor: (await next).cursor });
  stream.end();
  expect((await last).run).toMatchObject({ status: "done", text: "Once upon a time" });
});

test("Stop, on another server, hangs up on the provider and delivers no answer", async () => {
  const bus = await startAssistant();
  const { owner, model } = bus;
  const other = await (await bus.secondServer()).signIn("owner");
  await owner.call("add_member", { room: "general", agent: "ai" });
  model.script({ hold: "Once upon" });
  const run = await bus.runFor(
    (await owner.call("send_room_message", { room: "general", text: "@ai a story" })).message_id,
  );
  const { response } = await model.held();
  for (const client of [owner, other]) await written(client, run, "Once upon");

  expect((await other.call("stop_run", { id: run.id })).run).toMatchObject({ status: "stopped", text: "Once upon" });

  await until(() => response.destroyed);
  await until(async () => (await owner.call("get_usage")).total.calls === 1);
  expect(texts(await owner.call("read_room", { room: "general" }))).toEqual(["@ai a story"]);
  expect(await owner.outcome("stop_run", { id: run.id })).toBe("conflict");
});

test("a stopped run closes its request, and the next message in the thread is answered", async () => {
  const { codex, claude, model, mail, reaches } = await startAssistant();
  model.script({ hold: "Hm" }, calls("list_todos"), "Second.");
  const first = await mail(codex, "One");
  await model.held();
  const second = await mail(codex, "Two", { thread_id: first.thread_id });
  expect(second.status).toBe("queued");
  for (const name of ["get_run", "follow_run", "stop_run"]) expect(await claude.outcome(name, first)).toBe("not_found");
  expect((await claude.call("list_runs")).runs).toEqual([]);

  await codex.call("stop_run", first);
  await reaches(second);

  expect(texts(await codex.call("get_thread", first))).toEqual(["One", "Two", "codex stopped this.", "Second."]);
  expect(model.requests[1].messages.slice(1)).toMatchObject([
    { role: "user", content: "One" },
    { role: "assistant", content: expect.stringContaining("I was stopped") },
    { role: "user", content: "Two" },
  ]);
});
