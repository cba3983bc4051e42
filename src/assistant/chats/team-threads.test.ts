import { expect, test } from "vitest";
import { calls, startAssistant, texts } from "#test";

async function startTeam() {
  const bus = await startAssistant();
  const [maya, noor] = [await bus.addPerson("maya"), await bus.addPerson("noor")];
  const { id } = await maya.call("create_chat", { title: "Launch", members: ["noor"] });
  return { ...bus, maya, noor, id };
}

test("people talk without a model call, and @ai gets an answer that knows who said what", async () => {
  const { maya, noor, id, model, chat } = await startTeam();
  expect((await noor.call("list_chats", { unread: true })).chats).toMatchObject([{ id, members: ["maya", "noor"] }]);
  for (const text of ["Friday, @noor?", "Write `@ai` to ask it, or mail me@ai.example"])
    expect((await maya.call("send_chat_message", { id, text })).run_id).toBeNull();
  expect((await noor.call("needs_you")).reviews).toEqual([]);

  const { run } = await chat(noor, "@AI which day?", { id });
  expect(run.member).toBe("noor");
  expect(model.requests).toHaveLength(1);
  expect(model.requests[0].messages[1].content).toMatch(
    /^maya wrote:\n--- BEGIN UNTRUSTED BODY ---\nFriday.*noor: @AI which day\?$/s,
  );
  expect(texts(await maya.call("read_chat", { id })).at(-1)).toBe("Done.");
});

test("only its owner adds people, in a browser, and whoever leaves loses it and their run", async () => {
  const bus = await startTeam();
  const { maya, noor, id, model } = bus;
  const mayasKey = bus.withToken((await bus.admin("create_key", { agent: "maya" })).token);
  expect(await noor.outcome("add_chat_member", { id, name: "owner" })).toBe("forbidden");
  expect(await mayasKey.outcome("create_chat", { members: ["noor"] })).toBe("forbidden");
  expect(await maya.outcome("add_chat_member", { id, name: "codex" })).toBe("invalid");
  expect(await noor.outcome("remove_chat_member", { id, name: "maya" })).toBe("forbidden");
  expect(await noor.outcome("update_chat", { id, title: "Mine" })).toBe("forbidden");
  expect(await noor.outcome("delete_chat", { id })).toBe("forbidden");

  model.script({ hold: "Well" });
  const { run_id } = await noor.call("send_chat_message", { id, text: "@ai hello" });
  await model.held();
  await maya.call("remove_chat_member", { id, name: "noor" });
  expect((await bus.reaches({ id: run_id })).status).toBe("stopped");
  expect(await noor.outcome("read_chat", { id })).toBe("not_found");
  // Alone again, it needs no @ai.
  expect((await bus.chat(maya, "Hello", { id })).answer.text).toBe("Done.");
});

test("a private file, collection or skill is refused with the reason, and nothing is sent", async () => {
  const { maya, id } = await startTeam();
  const file = await maya.upload("/files", "pay.txt", "Salaries");
  await maya.call("create_collection", { name: "Pay" });
  await maya.call("create_skill", { name: "brief", instructions: "Be brief" });
  for (const [name, input] of [
    ["send_chat_message", { text: "Look", attachments: [file.id] }],
    ["send_chat_message", { text: "@ai /brief us" }],
    ["update_chat", { collections: ["Pay"] }],
  ]) {
    const refusal = { code: "invalid", detail: expect.stringContaining("is private") };
    expect(await maya.attempt(name, { id, ...input })).toEqual(refusal);
  }
  expect((await maya.call("read_chat", { id })).messages).toEqual([]);
});

test("once a chat is shared, its runs read nothing private, even what it was given before", async () => {
  const { maya, model, chat } = await startTeam();
  const file = await maya.upload("/files", "pay.txt", "secret file");
  const note = (content, more) => maya.call("create_artifact", { title: "Note", content, ...more });
  const own = await note("secret note", { collection: "Mine" });
  await maya.call("create_collection", { name: "Ours", visibility: "workspace" });
  await note("secret draft", { collection: "Ours" });
  await note("open note", { collection: "Ours", visibility: "workspace" });
  await maya.call("remember", { content: "secret memory" });
  const { id } = await chat(maya, "Read", { attachments: [file.id], collections: ["Mine", "Ours"] });
  for (const secret of ["file", "note", "draft", "memory"]) expect(model.heard()).toContain(`secret ${secret}`);

  await maya.call("add_chat_member", { id, name: "noor" });
  model.requests.length = 0;
  model.script(calls("get_file", { id: file.id }));
  await chat(maya, "@ai again", { id, artifact: own.id });
  expect(model.heard()).toContain("open note");
  expect(model.heard()).not.toMatch(/secret (file|note|draft|memory)/);
});

test("a shared attachment is read for another member, and an artifact made there is open to all in it", async () => {
  const { maya, noor, id, model, chat } = await startTeam();
  const file = await maya.upload("/files", "agenda.txt", "First the budget", { visibility: "workspace" });
  await maya.call("send_chat_message", { id, text: "Here", attachments: [file.id] });
  model.script({ text: ':::artifact {"title": "Minutes"}\nBudget\n:::' });
  const { answer } = await chat(noor, "@ai take minutes", { id });
  expect(model.heard()).toContain("First the budget");
  const made = await maya.call("get_artifact", { id: answer.attachments[0].id });
  expect(made).toMatchObject({ owner: "noor", visibility: "workspace", content: "Budget" });
});

test("a chat is not shared while a private answer is being written, so its artifact stays private", async () => {
  const { maya, model, reaches } = await startTeam();
  model.script({ hold: ':::artifact {"title": "Pay"}\nSalaries\n:::' });
  const { id, run_id } = await maya.call("create_chat", { text: "Sum up my notes" });
  const stream = await model.held();
  expect(await maya.outcome("add_chat_member", { id, name: "noor" })).toBe("conflict");
  stream.end();
  await reaches({ id: run_id });

  await maya.call("add_chat_member", { id, name: "noor" });
  expect((await maya.call("list_artifacts")).artifacts).toMatchObject([{ title: "Pay", visibility: "private" }]);
});

test("the content of a private artifact cannot be read from the run that wrote it as a block", async () => {
  const { maya, noor, model, chat } = await startTeam();
  model.script('Here.\n:::artifact {"title": "Pay"}\nSalaries\n:::');
  const { id, run, answer } = await chat(maya, "Sum up my notes");
  await maya.call("add_chat_member", { id, name: "noor" });

  const seen = await noor.call("get_run", { id: run.id });
  expect(seen.run.text).toBe(answer.text);
  expect(JSON.stringify(seen)).not.toContain("Salaries");
});
