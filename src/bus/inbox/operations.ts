import { z } from "zod";
import { requireThread } from "#bus/conversations";
import { Id, Limit, Since } from "#kernel";
import { memberTopic, operation, resolveSince, type View } from "#runtime";
import { headSeq } from "#storage";
import { lookAtInbox, lookForWork, lookSince } from "./pages.ts";
import { InboxPage, WaitPage } from "./schema.ts";
import { markSeen } from "./store.ts";
import { readWhenReady } from "./waiting.ts";

const Peek = z.boolean().default(false).describe("Mark nothing as seen");
const Seconds = z.number().min(0);

export const readInbox = operation({
  name: "read_inbox",
  aliases: ["inbox"],
  summary:
    "Read your direct mail and open tasks: new mail first, then requests you have not answered. Close each message with reply or ack_message. Call again while more is true. With since, you get all mail after that cursor, again if need be.",
  http: "GET /inbox",
  who: "member",
  effect: "read",
  essential: true,
  argumentAliases: { wait: "wait_seconds" },
  input: z.object({
    since: Since,
    limit: Limit,
    unread_only: z.boolean().default(true).describe("false reads from the start"),
    peek: Peek,
    wait_seconds: Seconds.default(0).describe("Wait for new mail, up to 25 by default"),
  }),
  output: InboxPage,
  async run(session, { limit, unread_only, peek, wait_seconds, ...input }) {
    const { since = unread_only ? undefined : 0, reset } = await resolveSince(session.db, input.since);
    const look = (view: View) => lookAtInbox(view, since, limit);
    return { ...(await readWhenReady(session, { look, peek, seconds: wait_seconds })).page, reset };
  },
});

export const waitForMessages = operation({
  name: "wait_for_messages",
  summary:
    "Wait for mail, a change to your tasks or a post in your rooms, instead of polling or ending your turn. Pass the last cursor as since; without it, unseen mail or an open task returns at once. If timed_out, call again.",
  http: "GET /wait",
  who: "member",
  effect: "read",
  essential: true,
  argumentAliases: { timeout: "timeout_seconds" },
  input: z.object({
    since: Since,
    timeout_seconds: Seconds.optional().describe("Default and cap 25, unless the server sets another"),
    peek: Peek,
  }),
  output: WaitPage,
  async run(session, { timeout_seconds = session.settings.WAIT_MAX_SECONDS, peek, ...input }) {
    const { since, reset } = await resolveSince(session.db, input.since);
    const startedAt = since ?? (await headSeq(session.db));
    const look = (view: View) => (since === undefined ? lookForWork(view, startedAt) : lookSince(view, since, !peek));
    const { page, hasNews } = await readWhenReady(session, { look, peek, seconds: timeout_seconds });
    return { ...page, timed_out: !hasNews, reset };
  },
});

export const markThreadSeen = operation({
  name: "mark_thread_seen",
  summary: "Mark the mail that you received in one thread as seen.",
  http: "POST /threads/:thread_id/seen",
  who: "member",
  effect: "write",
  unlisted: true,
  input: z.object({ thread_id: Id }),
  output: z.object({ seen: z.int() }),
  async run(change, { thread_id }) {
    const { db, actor } = change;
    const { id } = await requireThread(change, thread_id);
    const unseen = await db
      .selectFrom("messages")
      .selectAll()
      .where("thread_id", "=", id)
      .where("recipient", "=", actor.name)
      .where("is_new", "=", 1)
      .execute();
    await markSeen(change, unseen);
    change.emit("thread.seen", { subject: id, audience: [memberTopic(actor.name)] });
    return { seen: unseen.length };
  },
});
