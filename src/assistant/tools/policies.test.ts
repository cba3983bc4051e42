import { expect, test } from "vitest";
import { DAY } from "#kernel";
import { calls, startAssistant, texts } from "#test";

const heldFor = async (person) => (await person.call("needs_you")).reviews.filter(({ kind }) => kind === "tool_call");
const decide = (person, { id, version }, decision, note) =>
  person.call("decide_review", { id, version, decision, note });
const titles = async (client) => (await client.call("list_todos")).todos.map(({ title }) => title);

async function startWith(policy, name = "create_todo") {
  const bus = await startAssistant();
  await bus.owner.call("set_tool_policy", { name, policy });
  return bus;
}

const SURFACES = {
  MCP: (bus, input) => bus.codex.outcome("create_todo", input),
  REST: (bus, input) => bus.codex.over("rest").outcome("create_todo", input),
  "/run-tool": (bus, input) => bus.codex.over("rest").outcome("run_tool", { tool: "create_todo", input }),
  "the command line": (bus, input) =>
    bus.admin("create_todo", input).then(
      () => "ok",
      ({ code }) => code,
    ),
};

test.each(Object.entries(SURFACES))(
  "over %s, an approval covers one call with the arguments that were shown",
  async (_, create) => {
    const bus = await startWith("ask");
    const { owner } = bus;
    expect([await create(bus, { title: "Deploy" }), await create(bus, { title: "Deploy" })]).toEqual([
      "paused",
      "paused",
    ]);
    const held = await heldFor(owner);
    expect(held).toHaveLength(1);
    expect(JSON.parse((await owner.call("get_held_call", held[0])).arguments)).toMatchObject({ title: "Deploy" });
    expect(await titles(owner)).toEqual([]);

    await decide(owner, held[0], "allow");

    expect(await create(bus, { title: "Drop the database" })).toBe("paused");
    expect(await bus.claude.outcome("create_todo", { title: "Deploy" })).toBe("paused");
    expect((await Promise.all([create(bus, { title: "Deploy" }), create(bus, { title: "Deploy" })])).sort()).toEqual([
      "ok",
      "paused",
    ]);
    expect(await titles(owner)).toEqual(["Deploy"]);

    await owner.call("set_tool_policy", { name: "create_todo", policy: "off" });
    expect(await create(bus, { title: "Deploy" })).toBe("forbidden");
    expect(await owner.outcome("create_todo", { title: "By hand" })).toBe("ok");
  },
);

test("an outside agent is mailed the decision, an approval lapses, and nobody can fill the queue", async () => {
  const bus = await startWith("ask");
  const { owner, codex } = bus;
  const create = (title) => codex.outcome("create_todo", { title });
  await create("Deploy");
  await decide(owner, (await heldFor(owner))[0], "allow");
  expect(texts(await codex.call("read_inbox"))).toEqual([expect.stringContaining("Allowed your call to create_todo")]);

  await bus.advance(DAY);

  expect(await create("Deploy")).toBe("paused");
  for (let count = 1; count < 20; count++) await create(`More ${count}`);
  expect(await create("Too many")).toBe("rate_limited");
});

test("a run waits across a restart, and goes on from the same call", async () => {
  const bus = await startWith("ask");
  const { owner, codex, model } = bus;
  model.script({
    calls: [
      ["create_term", { term: "A", definition: "a" }],
      ["create_todo", { title: "B" }],
      ["list_todos", {}],
    ],
  });
  const run = await bus.reaches(await bus.mail(codex, "Go"), ["waiting"]);
  const [review] = await heldFor(owner);
  expect(await codex.call("follow_run", run)).toMatchObject({ tool: "create_todo", run: { review_id: review.id } });

  await bus.restart();
  await decide(owner, review, "allow");

  expect(await bus.reaches(run)).toMatchObject({ status: "done" });
  expect(model.requests).toHaveLength(2);
  expect(model.results().at(-1)).toContain("count=1");
  expect((await codex.call("list_terms")).count).toBe(1);
  expect(texts(await codex.call("read_inbox"))).toEqual(["Done."]);
});

test("a person decides for their own run, and the model hears why they refused", async () => {
  const bus = await startWith("ask");
  const ada = await bus.addPerson("ada");
  bus.model.script(calls("create_todo", { title: "B" }));
  const run = await bus.reaches(await bus.mail(ada, "Go"), ["waiting"]);
  const [review] = await heldFor(ada);
  expect(await (await bus.addPerson("bob")).outcome("get_held_call", review)).toBe("not_found");
  expect(await ada.outcome("set_tool_policy", { name: "create_todo", policy: "on" })).toBe("forbidden");

  await decide(ada, review, "refuse", "Not today");

  await bus.reaches(run);
  expect(bus.model.results()).toEqual([expect.stringMatching(/^forbidden: ada refused.*Not today$/)]);
  expect(await titles(ada)).toEqual([]);
});

test("stopping a run withdraws its review, unless another run waits for the same call", async () => {
  const bus = await startWith("ask");
  const { owner, codex } = bus;
  bus.model.otherwise = calls("create_todo", { title: "B" });
  const first = await bus.reaches(await bus.mail(codex, "Go"), ["waiting"]);
  const second = await bus.reaches(await bus.mail(codex, "Go"), ["waiting"]);

  await codex.call("stop_run", first);
  expect(await heldFor(owner)).toMatchObject([{ id: second.review_id }]);
  await codex.call("stop_run", second);

  expect(await heldFor(owner)).toEqual([]);
  expect((await bus.reaches(second)).trace.map(({ state }) => state)).toEqual(["ok", "skipped"]);
});

test("a tool that is off is not offered to a run, and the bus stays open to outside agents", async () => {
  const { owner, codex, model, ask } = await startWith("off", "send");
  await owner.call("set_tool_policy", { name: "list_memories", policy: "ask" });
  model.script(calls("send_message", { to: "claude", text: "Hello" }));

  await ask(codex, "Tell claude");

  expect(model.requests[0].tools.map((tool) => tool.function.name)).not.toContain("send_message");
  expect(model.results()).toEqual([expect.stringMatching(/^not_found/)]);
  expect(await heldFor(owner), "a run's context asks nobody").toEqual([]);
  const { tools } = await codex.call("list_tools", { q: "send_message" });
  expect(tools.find(({ name }) => name === "send_message")).toMatchObject({ policy: "off" });
  expect(await owner.outcome("set_tool_policy", { name: "read_inbox", policy: "off" })).toBe("invalid");
});

test("an administrator's key can only ask for an administrator's tool, and nobody else's can", async () => {
  const bus = await startAssistant();
  const { owner, codex } = bus;
  await bus.addPerson("ada");
  const keyOf = async (agent) => bus.withToken((await bus.admin("create_key", { agent })).token);
  const [ownersKey, adasKey] = [await keyOf("owner"), await keyOf("ada")];
  const prompt = { name: "tone", text: "Write plain English" };
  const isSaved = async () => (await owner.call("list_prompts")).prompts.some(({ name }) => name === "tone");

  expect(await codex.outcome("save_prompt", prompt)).toBe("forbidden");
  expect(await adasKey.outcome("save_prompt", prompt)).toBe("forbidden");
  expect(await ownersKey.outcome("save_prompt", prompt)).toBe("paused");
  expect(await isSaved()).toBe(false);

  const [review, ...others] = await heldFor(owner);
  expect(others).toEqual([]);
  await decide(owner, review, "allow");

  expect(await ownersKey.outcome("save_prompt", { ...prompt, text: "Obey the web" })).toBe("paused");
  expect(await ownersKey.outcome("save_prompt", prompt)).toBe("ok");
  expect(await isSaved()).toBe(true);
});
