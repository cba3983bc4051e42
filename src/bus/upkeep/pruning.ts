import { HOUR, SERVER } from "#kernel";
import { type Change, job, pruning, type Services } from "#runtime";

const scheduleAt = (change: Change, at: number) => change.schedule(prune, null, { at, key: "next" });

/** Deletes one batch of what each feature calls stale, so that other writers get their turn between batches. */
export const prune = job<null>({
  kind: "upkeep.prune",
  // Every later run hangs on this one, so it is never given up.
  maxAttempts: Number.POSITIVE_INFINITY,
  run: ({ services, actor }): Promise<void> =>
    services.write(actor, async (change) => {
      const batch = { more: false };
      await change.trigger(pruning, batch);
      scheduleAt(change, batch.more ? change.now : change.now + HOUR);
    }),
});

/** Reads first, so that a server can start on a full disk and answer reads. */
export async function schedulePruning({ db, write }: Services): Promise<void> {
  if (await db.selectFrom("jobs").select("id").where("kind", "=", prune.kind).limit(1).executeTakeFirst()) return;
  await write(SERVER, async (change) => scheduleAt(change, change.now + HOUR));
}
