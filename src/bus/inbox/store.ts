import {
  ALL_MAIL,
  type MailRange,
  type MessageRow,
  replyDeadline,
  type Shelf,
  shelvedMail,
  UNSEEN,
  watchDeadline,
} from "#bus/conversations";
import type { Change } from "#runtime";
import { prepared } from "#storage";

export type MailRow = MessageRow & { subject: string | null };

const mailOn = (shelves: readonly Shelf[], order?: "desc") =>
  prepared((db, range: Required<MailRange>) =>
    shelvedMail(db, shelves, range, order)
      .innerJoin("conversations", "conversations.id", "thread_id")
      .select("subject"),
  );

export const allMail = mailOn(ALL_MAIL);
export const unseenMail = mailOn(UNSEEN);
export const seenRequests = mailOn(["seenRequest"]);
/** Replies, notes and errors that were seen and are still open, latest first. */
export const unacknowledgedMail = mailOn(["seenOther"], "desc");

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
