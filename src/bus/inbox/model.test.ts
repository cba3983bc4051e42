import fc from "fast-check";
import { expect, test } from "vitest";
import { startBus } from "#test";

const NAMES = ["codex", "claude"];
const otherThan = (name) => NAMES.find((other) => other !== name);

const who = fc.constantFrom(...NAMES);
const limit = fc.integer({ min: 1, max: 4 });
const step = (action, fields) => fc.record({ action: fc.constant(action), who, ...fields });
const steps = fc.array(
  fc.oneof(
    {
      weight: 10,
      arbitrary: step("send", { kind: fc.constantFrom("request", "note"), size: fc.constantFrom(1, 1, 7000) }),
    },
    { weight: 4, arbitrary: step("read", { limit, peek: fc.boolean() }) },
    { weight: 2, arbitrary: step("follow", { limit }) },
    { weight: 2, arbitrary: step("wait", { withCursor: fc.boolean() }) },
    { weight: 3, arbitrary: step("ack", { pick: fc.nat() }) },
    { weight: 3, arbitrary: step("reply", { pick: fc.nat() }) },
    { weight: 1, arbitrary: step("restart", {}) },
  ),
  { minLength: 30, maxLength: 60 },
);

/** What the manual promises of two mailboxes, checked against a real server at each step. */
function modelOf(bus) {
  const boxes = Object.fromEntries(NAMES.map((name) => [name, { mail: [], cursor: 0, followed: 0 }]));
  const deliver = (to, id, kind) => boxes[to].mail.push({ id, kind, isNew: true, state: "open" });
  const unseen = (name) => boxes[name].mail.filter(({ isNew }) => isNew);
  const idsOf = (rows) => rows.map((row) => row.id ?? row.message_id);

  /** Any page: mail is new exactly until it has been returned or handled, and the open requests are counted. */
  async function page(name, tool, input) {
    const result = await bus[name].call(tool, input);
    const { mail } = boxes[name];
    for (const message of result.messages) {
      const known = mail.find(({ id }) => id === message.message_id);
      expect(message).toMatchObject({ new: known.isNew, kind: known.kind });
      known.isNew &&= input.peek === true;
    }
    expect(result.unanswered).toBe(mail.filter(({ kind, state }) => kind === "request" && state === "open").length);
    return result;
  }

  /** A page without a cursor: the oldest unseen mail, at least one row of it, and `more` if any is left. */
  async function pageOfUnseen(name, tool, input) {
    const expected = idsOf(unseen(name));
    const result = await page(name, tool, input);
    const shown = idsOf(result.messages.filter((message) => message.new));
    expect(shown).toEqual(expected.slice(0, Math.max(1, shown.length)));
    expect(result.more).toBe(shown.length < expected.length);
    return result;
  }

  /** A page after the member's own cursor goes on exactly where the last one ended. */
  async function pageAfterCursor(name, tool, input) {
    const box = boxes[name];
    const expected = idsOf(box.mail.slice(box.followed));
    const result = await page(name, tool, { ...input, since: box.cursor });
    const shown = idsOf(result.messages);
    expect(shown).toEqual(expected.slice(0, Math.max(1, shown.length)));
    expect(result.more).toBe(shown.length < expected.length);
    Object.assign(box, { cursor: result.cursor, followed: box.followed + shown.length });
    return result;
  }

  const picked = ({ who, pick }) => boxes[who].mail[pick % boxes[who].mail.length];

  return {
    async send({ who, kind, size }) {
      const to = otherThan(who);
      deliver(to, (await bus[who].call("send_message", { to, kind, text: "x".repeat(size) })).message_id, kind);
    },
    read: ({ who, limit, peek }) => pageOfUnseen(who, "read_inbox", { limit, peek }),
    follow: ({ who, limit }) => pageAfterCursor(who, "read_inbox", { limit }),
    wait: ({ who, withCursor }) =>
      (withCursor ? pageAfterCursor : pageOfUnseen)(who, "wait_for_messages", { timeout_seconds: 0.001 }),
    async ack(step) {
      const message = picked(step);
      if (!message) return;
      await bus[step.who].call("ack_message", { id: message.id });
      if (message.state === "open" && message.kind === "request") {
        const { thread_id } = await bus.owner.call("get_message", { message_id: message.id });
        const { messages } = await bus.owner.call("get_thread", { thread_id });
        deliver(otherThan(step.who), messages.at(-1).message_id, "note");
      }
      Object.assign(message, { isNew: false, state: message.state === "open" ? "acked" : message.state });
    },
    async reply(step) {
      const message = picked(step);
      if (!message) return;
      const { code, result } = await bus[step.who].attempt("reply", { message_id: message.id, text: "x" });
      expect(code).toBe(message.state === "replied" ? "conflict" : "ok");
      if (result) deliver(otherThan(step.who), result.message_id, "reply");
      Object.assign(message, { isNew: false, state: "replied" });
    },
    restart: () => bus.restart(),

    /** Each page shows at least one row of what is left, so reading while `more` ends, with nothing lost. */
    async finish(name) {
      while ((await pageOfUnseen(name, "read_inbox", { limit: 3 })).more);
      while ((await pageAfterCursor(name, "read_inbox", { limit: 3 })).more);
      expect([unseen(name), boxes[name].followed]).toEqual([[], boxes[name].mail.length]);
    },
  };
}

test("under random sends, reads, waits, acks, replies and restarts, no mail is lost or new twice", async () => {
  const property = fc.asyncProperty(steps, async (chosen) => {
    const bus = await startBus({ settings: { MAX_HOPS: 100 } });
    const model = modelOf(bus);
    for (const each of chosen) await model[each.action](each);
    for (const name of NAMES) await model.finish(name);
    await bus.stop();
  });
  await fc.assert(property, { seed: 2026, numRuns: Number(process.env.PROPERTY_RUNS ?? 6), endOnFailure: true });
});
