import { expect, test } from "vitest";
import { postgresSuite, startBus, texts } from "#test";

/** Two servers on one database. `there` gives a member's client for the second. */
async function startPair(options) {
  const bus = await startBus({ ...options, engine: "postgres" });
  const second = await bus.secondServer();
  return { ...bus, second, there: ({ token }) => second.withToken(token) };
}

postgresSuite("two servers on one PostgreSQL", () => {
  test("a send through one wakes a waiter on the other, and so does the reply", async () => {
    const { codex, claude, second, there, wokenBy } = await startPair();
    const asked = await second.wokenBy(there(claude), () => codex.call("send_message", { to: "claude", text: "ping" }));
    const answered = await wokenBy(codex, () => there(claude).call("reply", { ...asked.messages[0], text: "pong" }));
    expect([texts(asked), texts(answered)]).toEqual([["ping"], ["pong"]]);
  });

  test("a reader who follows cursors under concurrent writers on both misses nothing, and sees nothing twice", async () => {
    const { codex, claude, there } = await startPair();
    const writers = Array.from({ length: 8 }, async (_, writer) => {
      const client = writer % 2 ? codex : there(codex);
      const ids = [];
      for (let n = 0; n < 25; n++)
        ids.push((await client.call("send_message", { to: "claude", text: "x" })).message_id);
      return ids;
    });
    let sent: string[] | undefined;
    const writing = Promise.all(writers).then((ids) => {
      sent = ids.flat();
    });

    const read = [];
    // Peeking, so that only the cursor can bring a message: an unseen one that it skipped stays skipped.
    for (let since = 0, turn = 0, isLast = false; !isLast; turn++) {
      const wasWritten = sent !== undefined;
      const page = await (turn % 2 ? claude : there(claude)).call("read_inbox", { since, peek: true });
      read.push(...page.messages.map(({ message_id }) => message_id));
      [since, isLast] = [page.cursor, wasWritten && !page.more];
    }
    await writing;
    expect(read.sort()).toEqual(sent.sort());
  });

  test("of a race between the servers only one side wins: a reply, an idempotency key, an approval", async () => {
    const { codex, claude, owner, there, second } = await startPair();
    const race = async (clients, name, input) => Promise.all(clients.map((client) => client.attempt(name, input)));
    const codes = (outcomes) => outcomes.map(({ code }) => code).sort();

    const [first, again] = await race([codex, there(codex)], "send_message", {
      to: "claude",
      text: "x",
      idempotency_key: "k",
    });
    const { message_id } = first.result;
    expect(again.result.message_id).toBe(message_id);
    expect(codes(await race([claude, there(claude)], "reply", { message_id, text: "x" }))).toEqual(["conflict", "ok"]);

    const tasks = [{ title: "a", assignee: "codex" }];
    const { plan } = await codex.call("propose_plan", { room: "general", title: "t", summary: "s", tasks });
    const browsers = [owner, await second.signIn("owner")];
    expect(codes(await race(browsers, "approve_plan", { id: plan.id, version: 1 }))).toEqual(["conflict", "ok"]);
  });

  test("a revocation through one holds on the other at once", async () => {
    const { codex, owner, there } = await startPair();
    await there(codex).call("whoami");
    await owner.call("revoke_agent", { name: "codex" });
    expect(await there(codex).outcome("whoami")).toBe("unauthorized");
  });
});
