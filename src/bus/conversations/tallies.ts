import { sql } from "kysely";
import { type Db, prepared } from "#storage";
import { onShelf, UNSEEN } from "./mailbox.ts";
import { isOpen, OPEN_STATES } from "./schema.ts";
import type { MessageRow } from "./store.ts";

interface Tally {
  sender: string;
  recipient: string;
  delivery: string;
  total: number;
}

declare module "#storage" {
  interface Tables {
    /** Closed mail only ever grows, so it is tallied as it closes. Open mail is counted, which costs a send nothing. */
    closed_mail: Tally;
  }
}

const addTo = prepared((db, { sender, recipient, delivery, total }: Tally) =>
  db
    .insertInto("closed_mail")
    .values({ sender, recipient, delivery, total })
    .onConflict((row) =>
      row.columns(["sender", "recipient", "delivery"]).doUpdateSet({ total: sql`closed_mail.total + excluded.total` }),
    ),
);

export async function tallyClosing(db: Db, message: MessageRow, delivery: string): Promise<void> {
  const pair = { sender: message.sender, recipient: message.recipient as string };
  // An acked request can still be replied to.
  if (!isOpen(message)) await addTo(db, { ...pair, delivery: message.delivery as string, total: -1 });
  await addTo(db, { ...pair, delivery, total: 1 });
}

/** What a member sent or received, by delivery state. Without a member, everyone's. */
export async function countMail(db: Db, member?: string): Promise<Map<string | null, number>> {
  const everyone = db.selectFrom("members").select("name");
  const open = ([...UNSEEN, "seenRequest", "seenOther"] as const).flatMap((shelf) =>
    member === undefined
      ? [onShelf(db, shelf).where("recipient", "in", everyone)]
      : [
          onShelf(db, shelf).where("recipient", "=", member),
          onShelf(db, shelf).where("sender", "=", member).where("recipient", "!=", member),
        ],
  );
  const closed = await db.selectFrom("closed_mail").selectAll().execute();
  const tallies: { delivery: string | null; total: number }[] = closed.filter(
    ({ sender, recipient }) => member === undefined || sender === member || recipient === member,
  );
  for (const mail of open) {
    const counted = mail.select(["delivery", db.fn.countAll<number>().as("total")]).groupBy("delivery");
    // An expired request that was never seen still lies among the unseen.
    tallies.push(...(await counted.where("delivery", "in", OPEN_STATES).execute()));
  }
  const counts = new Map<string | null, number>();
  for (const { delivery, total } of tallies) counts.set(delivery, (counts.get(delivery) ?? 0) + total);
  return counts;
}
