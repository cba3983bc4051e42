import { sql } from "kysely";
import { type Db, prepared } from "#storage";

declare module "#storage" {
  interface Tables {
    /** Every result carries this count, so it is kept rather than counted. */
    mailboxes: { member: string; unanswered: number };
  }
}

/** Each direct message lies on one shelf of its recipient's mailbox. One index serves them all, so a send stays cheap. */
const SHELVES = { unseenRequest: 0, unseenOther: 1, seenRequest: 2, seenOther: 3, closed: 4 } as const;
export type Shelf = keyof typeof SHELVES;

export const UNSEEN = ["unseenRequest", "unseenOther"] as const;
export const OPEN_REQUESTS = ["unseenRequest", "seenRequest"] as const;
export const ALL_MAIL = Object.keys(SHELVES) as Shelf[];

// The index `messages_by_shelf` is only used for this exact expression.
const shelfOfRow = sql<number>`case
  when is_new = 1 and deadline_at is not null then 0
  when is_new = 1 then 1
  when deadline_at is not null and kind = 'request' then 2
  when deadline_at is not null then 3
  else 4 end`;

export interface MailRange {
  recipient: string;
  after?: number;
  upTo?: number;
  limit: number;
}

/** The first (or last) messages on some shelves, at a cost that does not grow with the mailbox. */
export function shelvedMail(db: Db, shelves: readonly Shelf[], range: MailRange, order: "asc" | "desc" = "asc") {
  const { recipient, after = 0, upTo = Number.MAX_SAFE_INTEGER, limit } = range;
  const heads = shelves.map((shelf) => {
    const head = db
      .selectFrom("messages")
      .select("seq as place")
      .where("recipient", "=", recipient)
      .where(shelfOfRow, "=", sql.lit(SHELVES[shelf]))
      .where("seq", ">", after)
      .where("seq", "<=", upTo)
      .orderBy("seq", order)
      .limit(limit);
    return db.selectFrom(head.as(shelf)).select("place");
  });
  const places = heads.reduce((all, head) => all.unionAll(head));
  return db
    .selectFrom(places.orderBy("place", order).limit(limit).as("page"))
    .innerJoin("messages", "messages.seq", "place")
    .selectAll("messages")
    .orderBy("place", order);
}

export const raiseUnanswered = prepared((db, p: { member: string }) =>
  db
    .insertInto("mailboxes")
    .values({ member: p.member, unanswered: 1 })
    .onConflict((conflict) => conflict.column("member").doUpdateSet({ unanswered: sql`mailboxes.unanswered + 1` })),
);

/** Call it just before closing a message. It asks the stored row, so that no request is counted down twice. */
export const lowerUnanswered = prepared((db, p: { seq: number }) =>
  db
    .updateTable("mailboxes")
    .set({ unanswered: sql`unanswered - 1` })
    .where(
      "member",
      "=",
      db
        .selectFrom("messages")
        .select("recipient")
        .where("seq", "=", p.seq)
        .where("kind", "=", "request")
        .where("deadline_at", "is not", null),
    ),
);

const unansweredOf = prepared((db, p: { member: string }) =>
  db.selectFrom("mailboxes").select("unanswered").where("member", "=", p.member),
);

export const countUnanswered = async (db: Db, member: string) =>
  (await unansweredOf(db, { member }))[0]?.unanswered ?? 0;
