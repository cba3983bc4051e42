import { findMember, updateMember } from "#bus/members";
import { ADMINS, type Change, EVERYONE } from "#runtime";
import { scheduleWaker } from "./queue.ts";
import { moveWake } from "./states.ts";
import { findWaker, unfinishedWakes, type WakerRow, wakersOf } from "./store.ts";

type WakerDraft = Pick<WakerRow, "id" | "member" | "kind" | "origin"> & { options: unknown; expires_at?: number };

/** A member has one waker that an administrator chose. */
export const chosenWakerId = (member: string) => `wkr_${member}`;

/** Saving over a waker of the same kind keeps its backlog, which then goes out with the new options. */
export async function saveWaker(change: Change, draft: WakerDraft): Promise<WakerRow> {
  const { db, sealer, now } = change;
  const earlier = await findWaker(db, draft.id);
  if (earlier && (earlier.kind !== draft.kind || earlier.member !== draft.member)) {
    await removeWaker(change, earlier, "its waker was replaced");
  }
  const options = sealer.seal(JSON.stringify(draft.options));
  const row = { expires_at: null, ...draft, options, held_until: null, updated_at: now };
  await db
    .insertInto("wakers")
    .values(row)
    .onConflict((conflict) => conflict.column("id").doUpdateSet(row))
    .execute();
  scheduleWaker(change, row.id);
  await announce(change, "waker.set", row);
  return row;
}

/** What it had yet to deliver falls back to the inbox, and the senders are given `reason`. */
export async function removeWaker(change: Change, waker: WakerRow, reason: string): Promise<void> {
  await change.db.deleteFrom("wakers").where("id", "=", waker.id).execute();
  for (const wake of await unfinishedWakes(change.db, waker.id).execute()) {
    await moveWake(change, wake, { state: "failed", error: reason });
  }
  await announce(change, "waker.removed", waker);
}

/** The member's row says whether mail wakes it, so a send to any other member never reads these tables. */
async function announce({ db, emit }: Change, type: string, { id, member, kind }: WakerRow) {
  const all = await wakersOf(db, member);
  const main = all.find(({ origin }) => origin === "admin") ?? all.find(({ origin }) => origin === "subscription");
  const waker = main?.kind ?? null;
  const isNews = waker !== (await findMember(db, member))?.waker;
  if (isNews) await updateMember(db, member, { waker });
  emit(type, { subject: id, audience: [isNews ? EVERYONE : ADMINS], data: { member, waker: kind } });
}
