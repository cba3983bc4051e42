import { sendDirect } from "#bus/conversations";
import { findMember, memberResumed, memberRevoked, memberSeen, PRESENCE_STEP_MS, updateMember } from "#bus/members";
import { codeOf, isOpenToRoom, saveTask, type TaskRow, taskChanged } from "#bus/tasks";
import { SERVER } from "#kernel";
import { type Change, deadlineSweep, hook, on, type Session } from "#runtime";
import type { Db } from "#storage";

export const leaseLapsed = hook<{ task: TaskRow; holder: string }>("lease lapsed");

/**
 * A lease is renewed by the write that records its holder's presence, which most calls skip. It runs longer by the
 * time in which calls go unrecorded, so it never ends early.
 */
const marginOf = (leaseMs: number) => Math.min(PRESENCE_STEP_MS, Math.ceil(leaseMs / 20));
const endOf = (leaseMs: number, now: number) => now + leaseMs + marginOf(leaseMs);

const leased = (db: Db) =>
  db
    .selectFrom("tasks")
    .selectAll()
    .where("lease_ends_at", "is not", null)
    .$narrowType<{ lease_ms: number; lease_ends_at: number; assignee: string }>();

const leasesOf = (db: Db, holder: string) =>
  leased(db).where("assignee", "=", holder).where("status", "=", "working").execute();

const setLease = (db: Db, { id }: TaskRow, lease: Partial<Pick<TaskRow, "lease_ms" | "lease_ends_at">>) =>
  db.updateTable("tasks").set(lease).where("id", "=", id).execute();

async function renewLeases({ db, now }: Change, holder: string) {
  for (const task of await leasesOf(db, holder)) await setLease(db, task, { lease_ends_at: endOf(task.lease_ms, now) });
}

/** A short lease needs its holder's calls recorded more often. */
async function fitPresenceStep(db: Db, holder: string) {
  const margins = (await leasesOf(db, holder)).map((task) => marginOf(task.lease_ms));
  await updateMember(db, holder, { presence_step_ms: margins.length > 0 ? Math.min(...margins) : null });
}

/** A claim lasts until its task is done or given to another. Its lease runs only while the task is `working`. */
const followClaim = on(taskChanged, async (change, { before, task }) => {
  if (!before || (before.lease_ms === null && task.lease_ms === null)) return;
  const isTakenUp = before.assignee === null && task.assignee === change.actor.name && task.status === "working";
  const isGivenAway = task.assignee !== before.assignee && task.assignee !== null && !isTakenUp;
  const lease_ms = task.status === "done" || isGivenAway ? null : task.lease_ms;
  const isRunning = lease_ms !== null && task.status === "working";
  // Someone else's update is no sign of the holder's life.
  const keptEnd = change.actor.name === task.assignee ? null : task.lease_ends_at;
  const lease = { lease_ms, lease_ends_at: isRunning ? (keptEnd ?? endOf(lease_ms, change.now)) : null };

  await setLease(change.db, task, lease);
  // The caller's result is made from this row.
  Object.assign(task, lease);
  if (lease.lease_ends_at !== null) lapses.watch(change, lease.lease_ends_at);
  for (const holder of new Set([before.assignee, task.assignee])) if (holder) await fitPresenceStep(change.db, holder);
});

/** Opens a task for anyone in its room to claim. */
export const returnToRoom = (change: Change, task: TaskRow) =>
  saveTask(change, task, { status: "open", assignee: null, lease_ms: null });

export const lapses = deadlineSweep({
  kind: "tasks.lapse_leases",
  upcoming: ({ db }, limit) => leased(db).orderBy("lease_ends_at").limit(limit).execute(),
  deadlineOf: (task) => task.lease_ends_at,
  async expire(change, before): Promise<void> {
    const holder = before.assignee;
    // A paused agent is silent because a person asked it to be.
    if ((await findMember(change.db, holder))?.paused_at) {
      const lease_ends_at = change.now + Math.max(before.lease_ms, PRESENCE_STEP_MS);
      await setLease(change.db, before, { lease_ends_at });
      return lapses.watch(change, lease_ends_at);
    }
    // `lease_ms` stays, so that a holder who comes back in time goes on under the same terms.
    const task = await saveTask(change, before, { status: "open", ...(isOpenToRoom(before) && { assignee: null }) });
    await tellCreator(change, task, holder);
    await change.trigger(leaseLapsed, { task, holder });
  },
});

async function tellCreator(change: Change, task: TaskRow, holder: string) {
  const to = await findMember(change.db, task.creator);
  if (to?.revoked_at !== null) return;
  const code = codeOf(task);
  const state = task.assignee === null ? `Anyone in ${task.room} can claim it.` : `It is still assigned to ${holder}.`;
  const text = `${code} is open again: ${holder} made no call before its lease lapsed. ${state}`;
  await sendDirect(change, {
    to,
    kind: "note",
    text,
    subject: code,
    about: task.id,
    from: { name: holder, via: "server" },
  });
}

/** So that a claim never loses to a lease that is over, however late the job is. */
export async function lapseOverdue({ db, now, services }: Session): Promise<void> {
  const overdue = await leased(db).where("lease_ends_at", "<=", now).limit(1).execute();
  if (overdue.length > 0) await services.write(SERVER, lapses.sweep);
}

export const leaseReactions = [
  followClaim,
  on(memberSeen, async (change, { name, presence_step_ms }) => {
    if (presence_step_ms !== null) await renewLeases(change, name);
  }),
  on(memberResumed, (change, { name }) => renewLeases(change, name)),
  on(memberRevoked, async (change, { name }) => {
    const claimed = change.db.selectFrom("tasks").selectAll().where("assignee", "=", name);
    for (const task of await claimed.where("lease_ms", "is not", null).execute()) {
      await (isOpenToRoom(task)
        ? returnToRoom(change, task)
        : saveTask(change, task, { status: "open", lease_ms: null }));
    }
  }),
];
