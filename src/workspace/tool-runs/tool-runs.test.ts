import { expect, test } from "vitest";
import { startBus } from "#test";

const start = (settings = {}) => startBus({ toolsets: ["bus", "workspace"], settings });
const chain = (...steps) => ({ steps: steps.map(([tool, input]) => ({ tool, input })) });
const titles = async (client) => (await client.call("list_todos")).todos.map(({ title }) => title);
const add = (title) => ["create_todo", { title }];

async function post(client, body, headers = {}) {
  const response = await client.send("POST", "/api/run-tool", body, { headers });
  return { ...(await response.json()), status: response.status, retryAfter: response.headers.get("retry-after") };
}

test("one tool runs as the caller, with its input as it is, and fails with its own error", async () => {
  const { codex } = await start();
  expect(await post(codex, { tool: "create_todo", input: { title: "{{prev}}" } })).toMatchObject({
    status: 200,
    tool: "create_todo",
    result: { title: "{{prev}}", owner: "codex", source: "api" },
  });
  expect(await post(codex, { tool: "create_todo" })).toMatchObject({ status: 400, error: "invalid" });
  expect(await post(codex, { tool: "create_tood" })).toMatchObject({
    status: 404,
    detail: expect.stringContaining("create_todo"),
  });
});

test("the list holds the tools that the caller is offered, with their schemas", async () => {
  const { register } = await start();
  const clerk = await register("clerk", { toolsets: ["workspace"] });
  const { tools } = await (await clerk.send("GET", "/api/run-tool/list")).json();
  expect(tools.map(({ name }) => name)).toEqual((await clerk.rpc("tools/list")).result.tools.map(({ name }) => name));
  expect(tools.find(({ name }) => name === "create_todo")).toMatchObject({
    kind: "builtin",
    effect: "write",
    input_schema: { required: ["title"] },
  });
});

test("a placeholder gives the previous result or a part of it: as text where text is wanted, else with its type", async () => {
  const { codex, claude } = await start();
  const metadata = { done: "{{prev.done}}", all: ["{{prev.collections}}"] };
  const { steps, result } = await codex.call(
    "run_tool",
    chain(
      ["create_todo", { title: "$& {{prev.id", collection: "Ops" }],
      ["list_todos"],
      [
        "create_todo",
        { title: "{{prev.count}}", notes: "{{ prev.todos[0].title }}}} in {{prev.todos.0.collections}}" },
      ],
      ["update_todo", { id: "{{prev.id}}", version: "{{prev.version}}", due_date: "{{prev.due_date}}" }],
      ["send_message", { to: "claude", text: "{{prev}}", metadata }],
    ),
  );
  expect(steps[2].result).toMatchObject({ title: "1", notes: '$& {{prev.id}} in ["Ops"]' });
  expect(result).toEqual(steps[4].result);
  const [message] = (await claude.call("read_inbox")).messages;
  expect(JSON.parse(message.text)).toEqual(steps[3].result);
  expect(message.metadata).toEqual({ done: false, all: [[]] });
});

test.each([
  ["a failing tool", ["get_todo", { id: "missing" }], 404, "no to-do missing"],
  ["an unknown tool", ["make_tea"], 404, "make_tea"],
  ["a path to nothing", add("{{prev.titel}}"), 400, "prev has id, kind, title"],
  ["a path to what every object inherits", add("{{prev.constructor}}"), 400, "names nothing"],
  ["too much filled in", add("{{prev}}".repeat(10_000)), 413, "at most"],
])("%s stops the chain with its error, which says what ran", async (_, failing, status, says) => {
  const { codex } = await start();
  const answer = await post(codex, chain(add("first"), failing, add("never")));
  expect(answer).toMatchObject({
    status,
    failed_step: 2,
    steps: [{ tool: "create_todo", result: { title: "first" } }],
  });
  expect(answer.detail).toContain("Step 2 of 3 failed, and create_todo ran before it.");
  expect(answer.detail).toContain(says);
  expect(await titles(codex)).toEqual(["first"]);
});

test("a request that is malformed, too long or nested runs nothing", async () => {
  const { codex } = await start();
  const nested = ["run_tool", { tool: "whoami" }];
  const bodies = [
    {},
    { steps: [] },
    { steps: [{ tool: "create_todo", input: { title: "x" } }, { input: {} }] },
    { tool: "whoami", ...chain(add("x")) },
    { tool: "run_tool", input: { tool: "whoami" } },
    chain(...Array(11).fill(add("x"))),
    chain(add("x"), nested),
    chain(add("{{prev}}")),
  ];
  for (const body of bodies) expect(await post(codex, body)).toMatchObject({ status: 400, error: "invalid" });
  expect(await titles(codex)).toEqual([]);
});

test("a step can do nothing that its caller could not do directly", async () => {
  const { codex, owner, admin, register, withToken } = await start();
  const tasks = [{ title: "Ship", assignee: "codex" }];
  const { plan } = await codex.call("propose_plan", { room: "general", title: "Ship", summary: "Now", tasks });
  const ownersKey = withToken((await admin("create_key", { agent: "owner" })).token);
  const clerk = await register("clerk", { toolsets: ["workspace"] });
  const attempts = [
    [codex, "approve_plan", { id: plan.id, version: 1 }],
    [ownersKey, "approve_plan", { id: plan.id, version: 1 }],
    [ownersKey, "register_agent", { name: "extra" }],
    [clerk, "send_message", { to: "codex", text: "hello" }],
    [codex, "whoami", { as_agent: "claude" }],
  ];
  for (const [client, tool, input] of attempts)
    expect(await client.outcome("run_tool", { tool, input })).toBe("forbidden");
  expect((await owner.call("get_plan", { id: plan.id })).plan.status).toBe("pending");
});

test("as_agent holds for every step", async () => {
  const { admin, withToken } = await start();
  const both = withToken((await admin("create_key", { agent: "codex", allow: ["claude"] })).token);
  expect((await both.call("run_tool", { ...chain(add("x")), as_agent: "claude" })).result.owner).toBe("claude");
});

test("every step counts towards the rate limit", async () => {
  const { codex } = await start({ RATE_LIMIT_MAX: 3 });
  const answer = await post(codex, chain(...Array(5).fill(["whoami"])));
  expect(answer).toMatchObject({ status: 429, failed_step: 3, retryAfter: expect.stringMatching(/^\d+$/) });
});

test("an agent that is paused while a step waits gets no further", async () => {
  const { codex, owner, waiting } = await start();
  const running = post(codex, chain(["wait_for_messages"], add("too late")));
  await waiting();
  await owner.call("pause_agent", { name: "codex" });
  await owner.call("send_message", { to: "codex", text: "stop" });
  expect(await running).toMatchObject({ error: "paused", failed_step: 2 });
});

test("with a key, a retried chain goes on from the step that failed, and a finished one gives its first result", async () => {
  const { codex, claude, register } = await start();
  const body = chain(["list_todos"], add("after {{prev.count}}"), ["send_message", { to: "muse", text: "{{prev}}" }]);
  const retry = (sent = body) => post(codex, sent, { "idempotency-key": "nightly" });
  expect(await retry()).toMatchObject({ status: 404, failed_step: 3 });

  const muse = await register("muse");
  await claude.call("send_message", { to: "codex", text: "this changes the count of unanswered requests" });
  const finished = await retry();
  expect(finished.status).toBe(200);
  expect(await retry()).toEqual(finished);
  expect(await retry(chain(add("another")))).toMatchObject({ status: 409 });
  expect(await titles(codex)).toEqual(["after 0"]);
  expect((await muse.call("read_inbox")).messages).toHaveLength(1);
});

test("a retry reads afresh what led to no write, and two chains at once write once", async () => {
  const { codex } = await start();
  const body = { ...chain(["list_todos"], add("after {{prev.todos.0.title}}")), idempotency_key: 7 };
  expect(await post(codex, body)).toMatchObject({ failed_step: 2 });
  await codex.call("create_todo", { title: "one" });
  await Promise.all([post(codex, body), post(codex, body)]);
  expect(await titles(codex)).toEqual(["after one", "one"]);
});

test("activity shows members their own item changes and tool runs, and administrators everyone's", async () => {
  const { codex, claude, owner } = await start();
  const { id } = await claude.call("create_todo", { title: "shared", visibility: "workspace" });
  await claude.call("create_todo", { title: "also shared", visibility: "workspace" });
  await post(codex, chain(["complete_todo", { id }], ["a private thought"]));

  async function seenBy(client) {
    const { events } = await client.call("list_activity");
    const lines = events.map(({ actor, type, data }) =>
      [actor, type, data.tool, data.outcome].filter(Boolean).join(" "),
    );
    return lines.filter((line) => / to(do|ol)\./.test(line));
  }
  const byCodex = ["codex tool.run not_found", "codex tool.run complete_todo ok", "codex todo.updated"];
  const created = ["claude todo.created", "claude todo.created"];
  expect(await seenBy(codex)).toEqual(byCodex);
  expect(await seenBy(claude)).toEqual(["codex todo.updated", ...created]);
  expect(await seenBy(owner)).toEqual([...byCodex, ...created]);
});
