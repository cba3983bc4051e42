import { findMember } from "#bus/members";
import { MINUTE, SECOND } from "#kernel";
import { type Change, job } from "#runtime";
import { isSeenMail, loadWake } from "./content.ts";
import { poll } from "./polling.ts";
import { RUN_WAKER, scheduleWaker } from "./queue.ts";
import { removeWaker } from "./registry.ts";
import { heldUntil, markSending, recordFailure, send } from "./sending.ts";
import { moveWake } from "./states.ts";
import { advanceWake, findWaker, optionsOf, unfinishedWakes } from "./store.ts";
import { type Batch, LEASE_MS, type Taken, type Target, wokenActor } from "./turn.ts";
import { WakeError, type Waker } from "./waker.ts";

const MAX_MERGED = 200;

type Turn = { target: Target; batch: Batch; isPoll: boolean };

/** Makes a waker's next call, and schedules the one after. Attempts are counted on each wake, not on this job. */
export const runWaker = (kinds: ReadonlyMap<string, Waker>) =>
  job<string>({
    ...RUN_WAKER,
    // Only trouble with the database fails this job, and the waker's whole backlog hangs on it.
    maxAttempts: Number.POSITIVE_INFINITY,
    backoffMs: (attempt) => Math.min(SECOND * 2 ** attempt, 5 * MINUTE),
    async run({ services, actor, signal }, id) {
      const turn = await services.write(actor, (change) => beginTurn(change, kinds, id));
      if (!turn) return;
      const { target, batch, isPoll } = turn;
      const record = await (isPoll ? poll(services, target, batch[0], signal) : send(services, target, batch, signal));
      await services.write(wokenActor(target, batch), async (change) => {
        await record(change);
        await scheduleNext(change, id);
      });
    },
  });

async function beginTurn(change: Change, kinds: ReadonlyMap<string, Waker>, id: string): Promise<Turn | undefined> {
  const { db, now } = change;
  const row = await findWaker(db, id);
  const member = row && (await findMember(db, row.member));
  if (!row || !member) return undefined;
  const kind = kinds.get(row.kind);
  if (!kind) return void (await removeWaker(change, row, `this server has no ${row.kind} waker`));
  if (row.expires_at !== null && row.expires_at <= now) {
    return void (await removeWaker(change, row, "its subscription ran out"));
  }

  const target = { row, kind, member, options: kind.options.parse(optionsOf(change, row)) };
  const quietUntil = kind.quietUntil?.(target.options, now) ?? 0;
  // Resuming the member schedules this job again.
  const notBefore =
    member.paused_at === null ? Math.max(quietUntil, await heldUntil(change, target)) : Number.POSITIVE_INFINITY;
  const turn = notBefore > now ? undefined : await takeDue(change, target);
  if (!turn) await scheduleNext(change, id, notBefore);
  return turn;
}

async function takeDue(change: Change, target: Target): Promise<Turn | undefined> {
  const { db, now } = change;
  const unfinished = unfinishedWakes(db, target.row.id);
  const first = await unfinished.where("due_at", "<=", now).limit(1).executeTakeFirst();
  if (!first) return undefined;

  if (first.state === "sending") {
    const lost = new WakeError("unknown", "the server stopped during the call");
    return void (await recordFailure(change, target, [first], lost));
  }
  if (first.state === "delivered") {
    const wake = await loadWake(db, first);
    const row = await advanceWake(db, first, { due_at: wake ? now + LEASE_MS : null });
    return wake && row && { target, batch: [{ row, wake }], isPoll: true };
  }

  const merges = target.kind.mergeWithinMs !== undefined;
  const taken: Taken[] = [];
  for (const row of merges ? await unfinished.where("state", "=", "pending").limit(MAX_MERGED).execute() : [first]) {
    const wake = await loadWake(db, row);
    if (wake && !(target.kind.skipsSeenMail && isSeenMail(wake))) taken.push({ row, wake });
    else await moveWake(change, row, { state: "skipped" });
  }
  const [oldest, ...rest] = taken.sort((a, b) => a.row.seq - b.row.seq);
  return oldest && { target, batch: await markSending(change, target, [oldest, ...rest]), isPoll: false };
}

async function scheduleNext(change: Change, id: string, notBefore = 0) {
  const waker = await findWaker(change.db, id);
  if (!waker) return;
  const next = await unfinishedWakes(change.db, id).limit(1).executeTakeFirst();
  const nextCallAt = Math.max(next?.due_at ?? Number.POSITIVE_INFINITY, waker.held_until ?? 0, notBefore);
  const at = Math.min(nextCallAt, waker.expires_at ?? Number.POSITIVE_INFINITY);
  if (Number.isFinite(at)) scheduleWaker(change, id, at);
}
