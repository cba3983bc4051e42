import { HOUR } from "#kernel";
import type { Change, View } from "#runtime";

type Quota = { name: string; perHour: number };

/** When every quota next has room for a call: 0 if all have room now. */
export async function quotasFreeAt({ db, now }: View, quotas: readonly Quota[]): Promise<number> {
  let freeAt = 0;
  for (const { name, perHour } of quotas) {
    const oldestThatCounts = await db
      .selectFrom("waker_calls")
      .select("called_at")
      .where("quota", "=", name)
      .where("called_at", ">", now - HOUR)
      .orderBy("called_at", "desc")
      .limit(1)
      .offset(perHour - 1)
      .executeTakeFirst();
    if (oldestThatCounts) freeAt = Math.max(freeAt, oldestThatCounts.called_at + HOUR);
  }
  return freeAt;
}

/** A call counts before it is made: one that fails may still have counted on the other side. */
export async function spendQuotas({ db, now }: Change, quotas: readonly Quota[]): Promise<void> {
  if (quotas.length === 0) return;
  await db
    .deleteFrom("waker_calls")
    .where("called_at", "<=", now - HOUR)
    .execute();
  await db
    .insertInto("waker_calls")
    .values(quotas.map(({ name }) => ({ quota: name, called_at: now })))
    .execute();
}
