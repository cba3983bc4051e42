import { type Change, deadlineSweep } from "#runtime";
import { AGE_PAGES, composePage } from "./composing.ts";

export const ageing = deadlineSweep({
  ...AGE_PAGES,
  upcoming: ({ db }, limit) =>
    db
      .selectFrom("knowledge_pages")
      .select(["id", "stale_at"])
      .where("stale_at", "is not", null)
      .orderBy("stale_at")
      .limit(limit)
      .execute(),
  deadlineOf: (page) => page.stale_at,
  expire: async (change, { id }) => void (await composePage(change, id)),
});

/** Has the sweep look at each of the collection's pages again, a batch at a time. */
export async function followHorizon(change: Change, collectionId: string): Promise<void> {
  const { db, now } = change;
  await db.updateTable("knowledge_pages").set({ stale_at: now }).where("collection_id", "=", collectionId).execute();
  ageing.watch(change, now);
}
