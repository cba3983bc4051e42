import { newId } from "#kernel";
import { ADMINS, type Change } from "#runtime";
import type { WakeRow, WakerRow } from "./store.ts";

export const RUN_WAKER = { kind: "wakers.run" };

/** Each waker has one job and a lane of its own, so its backlog is one row in the queue and delays nobody else. */
export const scheduleWaker = (change: Change, id: string, at = change.now) =>
  change.schedule(RUN_WAKER, id, { at, key: id, lane: id });

export type News = Pick<WakeRow, "topic" | "sender"> &
  Partial<Pick<WakeRow, "message_id" | "task_id" | "task_news" | "review_id">>;

export const wakeEvent = ({ id, member, waker_kind }: Pick<WakeRow, "id" | "member" | "waker_kind">) => ({
  subject: id,
  audience: [ADMINS],
  data: { member, waker: waker_kind },
});

export async function queueWake(change: Change, waker: WakerRow, news: News, delayMs = 0): Promise<WakeRow> {
  const { db, now, actor } = change;
  const identity = { id: newId("wak"), member: waker.member, waker_kind: waker.kind };
  const wake: WakeRow = {
    ...identity,
    ...{ message_id: null, task_id: null, task_news: null, review_id: null, ...news },
    seq: change.emit("wake.queued", wakeEvent(identity)),
    waker_id: waker.id,
    state: "pending",
    attempts: 0,
    due_at: now + delayMs,
    ref: null,
    polls: 0,
    progress_lines: 0,
    error: null,
    depth: actor.cause.depth,
    untrusted: actor.cause.untrusted ? 1 : 0,
    created_at: now,
  };
  await db.insertInto("wakes").values(wake).execute();
  scheduleWaker(change, waker.id, Math.max(now + delayMs, waker.held_until ?? 0));
  return wake;
}
