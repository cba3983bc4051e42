import { sql } from "kysely";
import { type MessageRow, replyDeadline, watchDeadline } from "#bus/conversations";
import type { Change } from "#runtime";
import { type Db, prepared } from "#storage";

export type MailRow = MessageRow & { subject: string | null };

interface Mailbox {
  recipient: string;
  limit: number;
}

const mailOf = (db: Db, { recipient, limit }: Mailbox) =>
  db
    .selectFrom("messages")
    .innerJoin("conversations", "conversations.id", "thread_id")
    .selectAll("messages")
    .select("subject")
    .where("recipient", "=", recipient)
    .limit(limit);

// Written out, not bound: a partial index is only used for a condition that the planner can see.
const isNew = sql<boolean>`is_new = 1`;

export const unseenMail = prepared((db, p: Mailbox & { upTo: number }) =>
  mailOf(db, p).where(isNew).where("seq", "<=", p.upTo).orderBy("seq"),
);

export const mailBetween = prepared((db, p: Mailbox & { after: number; upTo: number }) =>
  mailOf(db, p).where("seq", ">", p.after).where("seq", "<=", p.upTo).orderBy("seq"),
);

export const seenRequests = prepared((db, p: Mailbox) =>
  mailOf(db, p)
    .where("kind", "=", "request")
    .where("deadline_at", "is not", null)
    .where("is_new", "=", 0)
    .orderBy("seq"),
);

const latestOpenOfKind = prepared((db, p: Mailbox & { kind: MessageRow["kind"] }) =>
  mailOf(db, p).where("kind", "=", p.kind).where("deadline_at", "is not", null).orderBy("seq", "desc"),
);

/** Replies, notes and errors that were seen and are still open: the latest, oldest first. */
export async function unacknowledgedMail(db: Db, mailbox: Mailbox): Promise<MailRow[]> {
  const found: MailRow[] = [];
  // One kind at a time, so that each query reads the end of an index and sorts nothing.
  for (const kind of ["reply", "note", "error"] as const)
    found.push(...(await latestOpenOfKind(db, { ...mailbox, kind })));
  return found.sort((a, b) => a.seq - b.seq).slice(-mailbox.limit);
}

const see = prepared((db, p: { seq: number; now: number; deadline: number | null }) =>
  db.updateTable("messages").set({ is_new: 0, seen_at: p.now, deadline_at: p.deadline }).where("seq", "=", p.seq),
);

/** Being seen starts the clock on which anything but a request closes by itself. */
export async function markSeen(change: Change, unseen: readonly MessageRow[]): Promise<void> {
  const closesAt = replyDeadline(change);
  for (const { seq, kind, deadline_at } of unseen) {
    await see(change.db, { seq, now: change.now, deadline: kind === "request" ? deadline_at : closesAt });
  }
  if (unseen.some(({ kind }) => kind !== "request")) watchDeadline(change, closesAt);
}
