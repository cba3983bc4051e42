import { roomsOf } from "#bus/conversations";
import { isoTime } from "#kernel";
import type { View } from "#runtime";
import type { Db } from "#storage";

/** Only what still waits. A decided review leaves a row in `decisions`. */
export interface ReviewRow {
  id: string;
  seq: number;
  kind: string;
  /** What it is about. One subject has at most one review of each kind. */
  subject: string;
  title: string;
  detail: string | null;
  room: string | null;
  /** The one person who may decide it. Otherwise administrators may, and the people in its room. */
  person: string | null;
  requested_by: string;
  version: number;
  choices: string;
  /** JSON that its kind needs to carry a decision out. */
  payload: string | null;
  created_at: number;
}

declare module "#storage" {
  interface Tables {
    reviews: ReviewRow;
    decisions: Pick<ReviewRow, "seq" | "kind" | "version" | "created_at"> & {
      review_id: string;
      decision: string;
      note: string | null;
      decided_by: string;
    };
  }
}

/** The reviews that wait for the caller. None waits for an agent. */
export async function reviewsFor({ db, actor }: View) {
  const rooms = await roomsOf(db, actor.name);
  const query = db.selectFrom("reviews").where((review) => {
    if (!actor.isHuman) return review.lit(false);
    const isMine = actor.isAdmin ? review.lit(true) : review.or(rooms.map((room) => review("room", "=", room)));
    return review.or([review("person", "=", actor.name), review.and([review("person", "is", null), isMine])]);
  });
  return { query };
}

export const findReview = (db: Db, kind: string, subject: string) =>
  db.selectFrom("reviews").selectAll().where("kind", "=", kind).where("subject", "=", subject).executeTakeFirst();

export async function latestDecision(db: Db, reviewId: string) {
  const row = await db
    .selectFrom("decisions")
    .selectAll()
    .where("review_id", "=", reviewId)
    .orderBy("seq", "desc")
    .limit(1)
    .executeTakeFirst();
  return row ? { ...row, decided_at: isoTime(row.created_at) } : null;
}
