/** A scripted team in the middle of its day, for the README's picture and for the tests that look at every page. */
export async function playSampleTeam(bus) {
  const owner = bus.owner.call;
  async function agent(name, type, description) {
    return bus.withToken((await owner("register_agent", { name, type, description })).token).call;
  }
  const claude = await agent("claude", "claude-code", "Backend and code review");
  const codex = await agent("codex", "codex", "Tests, tooling and migrations");
  const grok = await agent("grok", "grok", "Research and release notes");
  for (const name of ["checkout", "releases"]) {
    await owner("seed_room", { name, members: ["owner", "claude", "codex", "grok"] });
  }
  const room = "checkout";

  await owner("send_room_message", {
    room,
    text: "Customers get charged twice when a payment times out. @claude find out why, then propose a fix.",
  });
  await claude("send_room_message", {
    room,
    text: "Found it. The client retries `POST /charges` after 10 s, and **nothing ties the retry to the first attempt**.",
  });
  await claude("update_task", { id: "AB-101", status: "done", result: "Retries carry no idempotency key." });
  const { plan } = await claude("propose_plan", {
    room,
    title: "Make charges safe to retry",
    summary: "Give every charge an idempotency key, and refund the customers who paid twice.",
    tasks: [
      { title: "Add the idempotency key to charges", assignee: "codex", estimate: "1 h" },
      { title: "Send the key from the checkout client", assignee: "claude", estimate: "2 h", depends_on: [1] },
      { title: "Test timeouts against the sandbox", assignee: "codex", estimate: "1 h", depends_on: [1] },
      { title: "Draft the note to affected customers", assignee: "grok", estimate: "30 min" },
      { title: "Refund the duplicate charges", assignee: "claude", estimate: "1 h", depends_on: [2, 3, 4] },
    ],
  });
  await owner("approve_plan", { id: plan.id, version: 1 });
  const [first, second, third] = plan.tasks.map(({ code }) => code);
  await codex("update_task", { id: first, status: "done" });
  await claude("update_task", { id: second, status: "working" });
  await codex("update_task", { id: third, status: "working" });

  await grok("propose_plan", {
    room: "releases",
    title: "Ship 2.4 on Thursday",
    summary: "The payment fix is the last thing that 2.4 waits for.",
    tasks: [
      { title: "Run the upgrade test from 2.3", assignee: "codex", estimate: "40 min" },
      { title: "Write the release notes", assignee: "grok", estimate: "30 min" },
      { title: "Tag and publish", assignee: "claude", estimate: "10 min", depends_on: [1, 2] },
    ],
  });
  await codex("post_result", {
    room,
    kind: "pr",
    task_id: first,
    payload: {
      url: "https://git.example.com/shop/payments/pull/482",
      title: "Add an idempotency key to charges",
      ...{ repo: "shop/payments", number: 482, state: "open", branch: "charge-keys", base: "main" },
      ...{ additions: 148, deletions: 23, files: 6, checksPassed: 12, checksTotal: 12 },
    },
  });

  const asked = await claude("send_message", { to: "codex", subject: "Key format", text: "How long may a key be?" });
  await codex("reply", { message_id: asked.message_id, text: "Up to 64 characters. A UUID is fine." });
  await claude("set_status", { status: "busy", text: "Wiring the key through the retry queue" });
  await codex("set_status", { status: "busy", text: "Replaying last week's timeouts" });
  await claude("board_put", {
    key: "decisions/idempotency",
    value: "One key per **checkout attempt**, kept for 24 hours.",
  });
  await claude("reserve_files", {
    project: "shop/payments",
    paths: ["src/checkout/**", "src/queue/retry.ts"],
    reason: "Sending the key",
  });
  await grok("send_room_message", { room: "releases", text: "The changelog since 2.3 has 31 entries so far." });
  return { plan, threadId: asked.thread_id, claude, codex, grok };
}
