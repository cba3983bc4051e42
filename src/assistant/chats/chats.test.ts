import { expect, test } from "vitest";
import { TOOLSETS } from "#kernel";
import { calls, startAssistant, startBus, texts } from "#test";

test("a chat answers every message with the earlier ones in mind, and is named after the first", async () => {
  const { owner, model, chat } = await startAssistant();
  model.script("Paris.", "The Seine.");
  const { id, run, answer } = await chat(owner, "What is the capital of France?");
  expect(run).toMatchObject({ trigger: "chat", member: "owner", status: "done" });
  expect(answer).toMatchObject({ from: "ai", text: "Paris.", model: "scripted", in_reply_to: run.message_id });

  await chat(owner, "And its river?", { id });
  expect(model.requests[1].messages.slice(1)).toMatchObject([
    { role: "user", content: "What is the capital of France?" },
    { role: "assistant", content: "Paris." },
    { role: "user", content: "And its river?" },
  ]);
  const listed = { id, title: "What is the capital of France?", members: ["owner"], unread: true };
  expect((await owner.call("list_chats", { unread: true })).chats).toMatchObject([listed]);
  await owner.call("mark_chat_read", { id });
  expect((await owner.call("list_chats", { unread: true })).chats).toEqual([]);
});

test("a long chat never pauses, even by key, and adds nothing to the bus's lists", async () => {
  const bus = await startAssistant({ settings: { MAX_HOPS: 2, ROOM_AGENT_CAP: 2 } });
  const { owner, codex, chat } = bus;
  const { id } = await chat(codex, "One");
  for (const text of ["Two", "Three, @owner and @ai"]) await chat(codex, text, { id });
  await chat(owner, "Mine");
  await bus.restart();

  expect((await codex.call("read_chat", { id })).messages).toHaveLength(6);
  expect((await owner.call("needs_you")).reviews).toEqual([]);
  for (const member of [owner, codex]) {
    expect(await member.call("list_rooms")).toMatchObject({ rooms: [{ name: "general" }], joinable: [] });
    expect((await member.call("list_threads")).threads).toEqual([]);
    expect((await member.call("list_my_tasks")).tasks).toEqual([]);
    expect(JSON.stringify(await member.call("get_briefing"))).not.toContain("chat:");
  }
  expect(await codex.call("wait_for_messages", { timeout_seconds: 0 })).toMatchObject({ messages: [], rooms: [] });
});

test("an outsider finds a chat by no way in, and no room operation reaches it", async () => {
  const bus = await startAssistant();
  const { owner, codex, model, chat } = bus;
  const maya = await bus.addPerson("maya");
  const { id, answer } = await chat(maya, "The zeppelin budget");
  const room = `chat:${id}`;

  expect((await maya.call("search", { query: "zeppelin" })).hits).toMatchObject([{ thread_id: id }]);
  expect((await codex.call("search", { query: "zeppelin" })).hits).toEqual([]);
  expect(JSON.stringify(await codex.call("list_changes", { since: 0, limit: 100 }))).not.toContain(id);
  for (const name of ["get_chat", "read_chat", "send_chat_message", "update_chat", "delete_chat", "mark_chat_read"])
    expect(await codex.outcome(name, { id, ...(name.startsWith("send") && { text: "Hi" }) }), name).toBe("not_found");
  expect(await codex.outcome("get_message", { message_id: answer.message_id })).toBe("not_found");
  for (const member of [codex, maya, owner]) {
    expect(await member.outcome("join_room", { room })).toBe("not_found");
    expect(await member.outcome("add_member", { room, agent: "codex" })).toBe("not_found");
  }
  expect(await maya.outcome("set_room_access", { room, invite_only: false })).toBe("not_found");
  expect(await owner.outcome("seed_room", { name: room, members: ["codex"] })).toBe("invalid");

  model.script({
    calls: [
      ["get_thread", { thread_id: id }],
      ["send_room_message", { room, text: "Hi" }],
    ],
  });
  await chat(codex, "Read maya's chat");
  expect(model.results()).toEqual([expect.stringMatching(/^not_found/), expect.stringMatching(/^not_found/)]);

  // An administrator reads it, as any conversation, but does not take part.
  expect(texts(await owner.call("read_chat", { id }))).toContain("The zeppelin budget");
  expect((await owner.call("list_chats")).chats).toEqual([]);
  expect(await owner.outcome("send_chat_message", { id, text: "Hi" })).toBe("forbidden");
  expect(await owner.outcome("add_chat_member", { id, name: "owner" })).toBe("forbidden");
});

test("a name that is registered again does not get the old chats", async () => {
  const bus = await startAssistant();
  const { id } = await bus.chat(bus.codex, "Hello");
  await bus.admin("revoke_agent", { name: "codex" });
  const again = await bus.register("codex", { toolsets: [...TOOLSETS] });
  expect(await again.outcome("read_chat", { id })).toBe("not_found");
});

test("Stop saves nothing, a failure is said in the chat, and the chat goes on after both", async () => {
  const { owner, model, chat } = await startAssistant();
  model.script({ hold: ':::artifact {"title": "Half"}\nDone\n:::\nAnd' }, { status: 401 }, "Here.");
  const { id, run_id } = await owner.call("create_chat", { text: "One" });
  await model.held();
  await owner.call("stop_run", { id: run_id });
  expect((await chat(owner, "Two", { id })).answer.error).toBe("The run gave no answer (model)");
  await chat(owner, "Three", { id });

  const said = texts(await owner.call("read_chat", { id }));
  expect(said).toEqual(["One", "Two", expect.stringContaining("refused the key"), "Three", "Here."]);
  expect((await owner.call("list_artifacts")).artifacts).toEqual([]);
});

test("a message sent while a call waits for approval does not start the earlier request again", async () => {
  const { owner, model, chat, reaches } = await startAssistant();
  await owner.call("set_tool_policy", { name: "create_artifact", policy: "ask" });
  model.script(calls("create_todo", { title: "Once" }), calls("create_artifact", { title: "Plan", content: "Ship" }));
  const { id, run_id } = await owner.call("create_chat", { text: "Plan it" });
  await reaches({ id: run_id }, ["waiting"]);

  await chat(owner, "Are you there?", { id });

  expect(model.requests.at(-1).messages.slice(2)).toMatchObject([
    { role: "assistant", content: expect.stringMatching(/on hold.*already called create_todo\./) },
    { role: "user", content: "Are you there?" },
  ]);
});

test("an answer that a restart cut off is given once", async () => {
  const bus = await startAssistant();
  bus.model.script({ hold: "Half" }, "Whole.");
  const { id, run_id } = await bus.owner.call("create_chat", { text: "Hello" });
  await bus.model.held();
  await bus.restart();
  await bus.reaches({ id: run_id });
  expect(texts(await bus.owner.call("read_chat", { id }))).toEqual(["Hello", "Whole."]);
});

test("a reply to what the agent asked of another member comes back into the chat", async () => {
  const bus = await startAssistant();
  const { owner, codex, model, chat } = bus;
  model.script(calls("send_message", { to: "codex", text: "Is it green?" }), "I asked.", "codex says yes.");
  const { id } = await chat(owner, "Ask codex about the build");
  const [request] = (await codex.call("read_inbox")).messages;
  await codex.call("reply", { message_id: request.message_id, text: "Yes" });
  await expect
    .poll(async () => texts(await owner.call("read_chat", { id })).at(-1), { timeout: 30_000 })
    .toBe("codex says yes.");
});

test("deleting a chat stops its run, and takes its messages, runs and ratings with it", async () => {
  const { owner, model, chat } = await startAssistant();
  const { id, answer } = await chat(owner, "The zeppelin budget");
  await owner.call("rate_answer", { message_id: answer.message_id, rating: "up" });
  expect((await owner.call("search", { query: "zeppelin" })).hits).not.toEqual([]);
  model.script({ hold: "Well" });
  await owner.call("send_chat_message", { id, text: "More" });
  const { response } = await model.held();
  const hungUp = new Promise((resolve) => response.on("close", resolve));

  await owner.call("delete_chat", { id });
  await hungUp;
  expect(await owner.outcome("get_thread", { thread_id: id })).toBe("not_found");
  expect((await owner.call("search", { query: "zeppelin" })).hits).toEqual([]);
  expect((await owner.call("list_runs")).runs).toEqual([]);
  expect((await owner.call("list_ratings")).ratings).toEqual([]);
});

test("a person has one thumb for an answer, kept with the agent, model and tools that made it", async () => {
  const { owner, model, chat } = await startAssistant();
  model.script(calls("list_todos", {}), "None.");
  const { id, run, answer } = await chat(owner, "What is open?");
  const { message_id } = answer;
  for (const rating of ["up", "down"]) await owner.call("rate_answer", { message_id, rating });

  expect((await owner.call("list_ratings")).ratings).toMatchObject([
    { rating: "down", member: "owner", agent: "ai", model: "scripted", tools: ["list_todos"], preview: "None." },
  ]);
  expect((await owner.call("read_chat", { id })).messages[1].rating).toBe("down");
  expect(await owner.outcome("rate_answer", { message_id: run.message_id, rating: "up" })).toBe("invalid");
  await owner.call("rate_answer", { message_id, rating: "none" });
  expect((await owner.call("list_ratings")).ratings).toEqual([]);
});

test("a chat can be with another hosted agent, until that is removed", async () => {
  const { owner, model, chat } = await startAssistant();
  await owner.call("create_agent", { name: "oncall", instructions: "Answer from the runbooks." });
  const { id, answer } = await chat(owner, "Hello", { agent: "oncall" });
  expect(answer.from).toBe("oncall");
  expect(model.heard()).toContain("Answer from the runbooks.");
  await owner.call("delete_hosted_agent", { name: "oncall" });
  expect((await owner.attempt("send_chat_message", { id, text: "Hello?" })).detail).toContain("was removed");
  expect(await owner.outcome("create_chat", { agent: "codex" })).toBe("not_found");
});

test("without a model, asking says how to set one and stores nothing, but people can talk", async () => {
  const bus = await startBus();
  const { owner } = bus;
  const refusal = await owner.attempt("create_chat", { text: "Hello" });
  expect(refusal).toEqual({ code: "unavailable", detail: expect.stringContaining("Settings, Models") });
  expect((await owner.call("list_chats")).chats).toEqual([]);

  const maya = await bus.addPerson("maya");
  const { id } = await owner.call("create_chat", { members: ["maya"], text: "Lunch?" });
  expect(texts(await maya.call("read_chat", { id }))).toEqual(["Lunch?"]);
});

test("more than a thousand chats leave Needs you, search and the list working", async () => {
  const { owner, chat } = await startAssistant();
  for (let batch = 0; batch < 22; batch++)
    await Promise.all(Array.from({ length: 50 }, () => owner.call("create_chat")));
  const { id } = await chat(owner, "The zeppelin budget");
  expect((await owner.call("needs_you")).reviews).toEqual([]);
  expect((await owner.call("search", { query: "zeppelin" })).hits).toMatchObject([{ thread_id: id }]);
  const first = await owner.call("list_chats", { limit: 1 });
  expect(first).toMatchObject({ chats: [{ id }], more: true });
  expect((await owner.call("list_chats", { before: first.chats[0].last_seq })).chats[0].title).toBe("New chat");
});
