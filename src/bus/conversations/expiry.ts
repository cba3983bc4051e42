import { type Change, deadlineSweep } from "#runtime";
import { OVERDUE_MAIL } from "./deadlines.ts";
import { closeMessage, sendNotice } from "./direct.ts";
import type { MessageRow } from "./store.ts";

export const closeOverdueMail = deadlineSweep({
  ...OVERDUE_MAIL,
  upcoming: ({ db }, limit) =>
    db
      .selectFrom("messages")
      .selectAll()
      .where("deadline_at", "is not", null)
      .orderBy("deadline_at")
      .limit(limit)
      .execute(),
  deadlineOf: (message) => message.deadline_at,
  expire: close,
}).job;

async function close(change: Change, message: MessageRow) {
  await closeMessage(change, message, message.kind === "request" ? "expired" : "acked");
  if (message.kind !== "request") return;

  const how = message.seen_at === null ? "never read" : "did not answer";
  await sendNotice(change, message, {
    kind: "error",
    text: `Your request ${message.id} expired: ${message.recipient} ${how} it in time. Send it again, or ask someone else.`,
  });
}
