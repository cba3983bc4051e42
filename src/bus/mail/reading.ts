import { z } from "zod";
import {
  type ConversationRow,
  countMail,
  Delivery,
  Message,
  type MessageRow,
  presentMessage,
  requireMessage,
  requireThread,
  threadEnds,
} from "#bus/conversations";
import { activeMembers } from "#bus/members";
import { Id, isoTime, Limit, PageBudget, preview, Reset, Since, VERSION } from "#kernel";
import { operation, resolveSince, type View } from "#runtime";
import { progressOf } from "./store.ts";

const MessageWithProgress = Message.extend({ progress: z.array(z.string()) });

async function presentWithProgress(view: View, row: MessageRow) {
  const message = presentMessage(view, row);
  const progress = await progressOf(view.db, row);
  // The recipient writes the progress lines.
  return {
    ...message,
    progress,
    untrusted: message.untrusted || (progress.length > 0 && row.recipient !== view.actor.name),
  };
}

const Thread = z.object({
  thread_id: z.string(),
  subject: z.string().nullable(),
  room: z.string().nullable(),
  participants: z.array(z.string()),
  created_by: z.string(),
  created_at: z.string(),
  updated_at: z.string(),
  untrusted: z.boolean(),
});

const presentThread = ({ actor }: View, row: ConversationRow) => ({
  thread_id: row.id,
  subject: row.subject,
  room: row.room,
  participants: row.peer === null ? [] : [row.created_by, row.peer],
  created_by: row.created_by,
  created_at: isoTime(row.created_at),
  updated_at: isoTime(row.updated_at),
  untrusted: row.created_by !== actor.name,
});

export const getMessage = operation({
  name: "get_message",
  summary: "Read one message that you sent or received, with its delivery state and progress lines.",
  http: "GET /messages/:message_id",
  who: "member",
  effect: "read",
  argumentAliases: { id: "message_id" },
  input: z.object({ message_id: Id }),
  output: MessageWithProgress,
  run: async (view, { message_id }) => presentWithProgress(view, (await requireMessage(view, message_id)).message),
});

const messagesIn = ({ db }: View, thread: ConversationRow) =>
  db.selectFrom("messages").selectAll().where("thread_id", "=", thread.id);

const pageOf = async (view: View, found: MessageRow[], limit: number) =>
  new PageBudget(view.actor, limit).take(await Promise.all(found.map((row) => presentWithProgress(view, row))));

export const getThread = operation({
  name: "get_thread",
  summary: "Read a thread that you are in, oldest first. While more is true, call again with since set to the cursor.",
  http: "GET /threads/:thread_id",
  who: "member",
  effect: "read",
  argumentAliases: { id: "thread_id" },
  input: z.object({ thread_id: Id, since: Since, limit: Limit }),
  output: z.object({
    thread: Thread,
    messages: z.array(MessageWithProgress),
    cursor: z.int(),
    more: z.boolean(),
    reset: Reset,
  }),
  async run(view, { thread_id, limit, ...input }) {
    const thread = await requireThread(view, thread_id);
    const { since = 0, reset } = await resolveSince(view.db, input.since);
    const found = await messagesIn(view, thread)
      .where("seq", ">", since)
      .orderBy("seq")
      .limit(limit + 1)
      .execute();
    const { rows, more } = await pageOf(view, found, limit);
    return { thread: presentThread(view, thread), messages: rows, cursor: rows.at(-1)?.seq ?? since, more, reset };
  },
});

export const readThreadBack = operation({
  name: "read_thread_back",
  summary: "Read the latest page of a thread, oldest first. If older is true, pass the first seq as before to go back.",
  http: "GET /threads/:thread_id/messages",
  who: "member",
  effect: "read",
  unlisted: true,
  input: z.object({ thread_id: Id, before: z.int().min(0).optional(), limit: Limit }),
  output: z.object({ messages: z.array(MessageWithProgress), older: z.boolean() }),
  async run(view, { thread_id, before = Number.MAX_SAFE_INTEGER, limit }) {
    const found = await messagesIn(view, await requireThread(view, thread_id))
      .where("seq", "<", before)
      .orderBy("seq", "desc")
      .limit(limit + 1)
      .execute();
    const { rows, more } = await pageOf(view, found, limit);
    return { messages: rows.toReversed(), older: more };
  },
});

const ThreadSummary = Thread.extend({
  last_seq: z.int(),
  last_from: z.string(),
  preview: z.string(),
  delivery: Delivery.nullable(),
  unread: z.boolean().describe("Its last message is to you, and you have not seen it"),
});

export const listThreads = operation({
  name: "list_threads",
  summary: "List direct threads, most recently active first: yours, or everyone's for an administrator.",
  http: "GET /threads",
  who: "member",
  effect: "read",
  unlisted: true,
  input: z.object({ before: z.int().min(0).optional().describe("last_seq of the last thread shown"), limit: Limit }),
  output: z.object({ threads: z.array(ThreadSummary), more: z.boolean() }),
  async run(view, { before = Number.MAX_SAFE_INTEGER, limit }) {
    const { name, isAdmin } = view.actor;
    const { db } = view;
    const everyones = db
      .selectFrom("conversations")
      .select("last_seq as seq")
      .where("room", "is", null)
      .where("last_seq", "<", before)
      .orderBy("last_seq", "desc")
      .limit(limit + 1);
    const own = threadEnds(db, name, before, limit + 1)
      .clearSelect()
      .select("seq");
    const found = await db
      .selectFrom("messages")
      .innerJoin("conversations", "conversations.id", "thread_id")
      .selectAll("conversations")
      .select(["sender", "recipient", "text", "delivery", "is_new"])
      .where("seq", "in", isAdmin ? everyones : own)
      .orderBy("seq", "desc")
      .execute();
    const threads = found.map((row) => ({
      ...presentThread(view, row),
      last_seq: row.last_seq,
      last_from: row.sender,
      preview: preview(row.text),
      delivery: row.delivery,
      unread: row.recipient === name && row.is_new === 1,
      untrusted: row.created_by !== name || row.sender !== name,
    }));
    const { rows, more } = new PageBudget(view.actor, limit).take(threads);
    return { threads: rows, more };
  },
});

export const status = operation({
  name: "status",
  summary: "The server's version, each member's kind of waker, and your direct mail counted by delivery state.",
  http: "GET /status",
  who: "member",
  effect: "read",
  input: z.object({}),
  output: z.object({
    version: z.string(),
    agents: z.array(
      z.object({ id: z.string(), name: z.string(), type: z.string(), waker_kind: z.string().nullable() }),
    ),
    counts: z.record(z.string(), z.int()),
  }),
  async run({ db, actor: { name, isAdmin } }) {
    const counts = await countMail(db, isAdmin ? undefined : name);
    return {
      version: VERSION,
      agents: (await activeMembers(db)).map(({ name, type, waker }) => ({ id: name, name, type, waker_kind: waker })),
      counts: Object.fromEntries(Delivery.options.map((state) => [state, counts.get(state) ?? 0])),
    };
  },
});
