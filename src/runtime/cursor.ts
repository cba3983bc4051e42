import type { Since } from "#kernel";
import { type Db, headSeq, seqAtTime } from "#storage";

/** Turns a caller's `since` into a number. One past the head, as after a restore, reads as if it were absent. */
export async function resolveSince(db: Db, since: Since): Promise<{ since: number | undefined; reset?: true }> {
  if (since instanceof Date) {
    // Old events are pruned, but messages never are.
    const time = since.getTime();
    return { since: Math.max(await seqAtTime(db, "events", time), await seqAtTime(db, "messages", time)) };
  }
  if (since && since > (await headSeq(db))) return { since: undefined, reset: true };
  return { since };
}
