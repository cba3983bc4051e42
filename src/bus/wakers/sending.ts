import { SECOND } from "#kernel";
import type { Change, Services } from "#runtime";
import { quotasFreeAt, spendQuotas } from "./quotas.ts";
import { removeWaker } from "./registry.ts";
import { moveWake } from "./states.ts";
import { findWaker, type WakeRow } from "./store.ts";
import { type Batch, callWaker, LEASE_MS, type Taken, type Target } from "./turn.ts";
import { WakeError } from "./waker.ts";

const REMOVAL = ", so its waker was removed";

export const removedItsWaker = ({ error }: Pick<WakeRow, "error">) => error?.endsWith(REMOVAL) ?? false;

/** When the other side will next take a call: a past time if it does now. */
export const heldUntil = async (change: Change, { row, kind, options }: Target) =>
  Math.max(row.held_until ?? 0, await quotasFreeAt(change, kind.quotas?.(options) ?? []));

/** `sending` is committed before the call, so a server that dies in it leaves a trace. */
export async function markSending(change: Change, { kind, options }: Target, [first, ...rest]: Batch): Promise<Batch> {
  await spendQuotas(change, kind.quotas?.(options) ?? []);
  const mark = async ({ row, wake }: Taken) => {
    const values = { state: "sending", attempts: row.attempts + 1, due_at: change.now + LEASE_MS } as const;
    await moveWake(change, row, values);
    return { wake, row: { ...row, ...values } };
  };
  const marked: [Taken, ...Taken[]] = [await mark(first)];
  for (const taken of rest) marked.push(await mark(taken));
  return marked;
}

/** Makes the call, and returns what records its outcome. */
export async function send(services: Services, target: Target, batch: Batch, stopping?: AbortSignal) {
  const [first, ...rest] = batch;
  const wakes = [first.wake, ...rest.map(({ wake }) => wake)] as const;
  const outcome = await callWaker(services, target, batch, (call) => target.kind.wake(wakes, call), stopping);
  const line = { waker: target.kind.kind, member: target.member.name, wake: first.row.id, attempt: first.row.attempts };
  if (outcome instanceof WakeError) services.log.warn({ ...line, reason: outcome.message }, "wake failed");
  else services.log.info(line, "wake delivered");

  const rows = batch.map(({ row }) => row);
  return (change: Change) =>
    outcome instanceof WakeError
      ? recordFailure(change, target, rows, outcome)
      : recordDelivery(change, target, rows, outcome);
}

async function recordDelivery(change: Change, { kind }: Target, rows: WakeRow[], ref: string | undefined) {
  for (const row of rows) {
    const isJob = kind.poll !== undefined && row.topic === "request";
    const due_at = isJob ? change.now + (kind.pollEveryMs ?? SECOND) : null;
    await moveWake(change, row, { state: "delivered", ref: ref ?? null, error: null, due_at });
  }
}

export async function recordFailure(change: Change, { row: waker, kind }: Target, rows: WakeRow[], error: WakeError) {
  const { db, now } = change;
  const { failure, retryAfterMs } = error;
  const mayRetry = failure === "transient" || (failure === "unknown" && kind.isRepeatable);
  // An answer to options that have since been replaced says nothing about the new ones.
  const isCurrent = (await findWaker(db, waker.id))?.options === waker.options;
  const isGone = isCurrent && failure === "gone";
  let reason = error.message;
  if (failure === "unknown" && !mayRetry) reason += ", so the outcome is unknown";
  if (isGone) reason += REMOVAL;

  for (const row of rows) {
    const delayMs = mayRetry && row.topic !== "test" ? kind.retryDelaysMs[row.attempts - 1] : undefined;
    if (delayMs === undefined) await moveWake(change, row, { state: "failed", error: reason });
    else await moveWake(change, row, { state: "pending", error: reason, due_at: now + (retryAfterMs ?? delayMs) });
  }

  if (isGone) {
    await removeWaker(change, waker, reason);
  } else if (isCurrent && mayRetry && retryAfterMs !== undefined) {
    await db
      .updateTable("wakers")
      .set({ held_until: now + retryAfterMs })
      .where("id", "=", waker.id)
      .execute();
  }
}
