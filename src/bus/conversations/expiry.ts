import { type Change, job } from "#runtime";
import { OVERDUE_MAIL, watchDeadline } from "./deadlines.ts";
import { closeMessage, sendNotice } from "./direct.ts";
import type { MessageRow } from "./store.ts";

const PER_TRANSACTION = 100;

export const closeOverdueMail = job<null>({
  ...OVERDUE_MAIL,
  // Every later deadline hangs on this job, so it is never given up.
  maxAttempts: Number.POSITIVE_INFINITY,
  run: ({ services, actor }) =>
    services.write(actor, async (change) => {
      const upcoming = await change.db
        .selectFrom("messages")
        .selectAll()
        .where("deadline_at", "is not", null)
        .orderBy("deadline_at")
        .limit(PER_TRANSACTION + 1)
        .execute();
      for (const [index, message] of upcoming.entries()) {
        const deadline = message.deadline_at ?? change.now;
        if (deadline > change.now || index === PER_TRANSACTION) return watchDeadline(change, deadline);
        await close(change, message);
      }
    }),
});

async function close(change: Change, message: MessageRow) {
  await closeMessage(change, message, message.kind === "request" ? "expired" : "acked");
  if (message.kind !== "request") return;

  const how = message.seen_at === null ? "never read" : "did not answer";
  await sendNotice(change, message, {
    kind: "error",
    text: `Your request ${message.id} expired: ${message.recipient} ${how} it in time. Send it again, or ask someone else.`,
  });
}
