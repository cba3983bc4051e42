import { type Actor, type Cause, causeOf, MAX_CAUSAL_DEPTH, newId, preview } from "#kernel";
import { type Change, hook, memberTopic } from "#runtime";
import { prepared } from "#storage";
import { ownerActor } from "./access.ts";
import { branchingOf } from "./cycles.ts";
import { countOutcome, pause } from "./pausing.ts";
import {
  type AutomationRow,
  type Extras,
  type FiringRow,
  findAutomation,
  findFiringByKey,
  updateFiring,
} from "./store.ts";

export const WORK_FIRINGS = { kind: "automations.work" };

/** Once for each firing, however it ended, in the commit that ends it. */
export const firingEnded = hook<{ automation: AutomationRow; firing: FiringRow }>("firing ended");

export interface Occasion extends Extras {
  /** One line for the log. */
  about: string;
  /** What `{{event}}` and `{{payload}}` stand for. */
  payload: object;
  /** The firing is one deeper. */
  cause: Cause;
  /** A second occasion with the same key gives the first firing. */
  key?: string | undefined;
  /** Only logs it, with this ending. */
  ending?: Ending | undefined;
  /** It fires even if it is off, and a failure does not count. */
  isTrial?: boolean;
}

export interface Ending {
  status: Exclude<FiringRow["status"], "queued" | "running" | "waiting">;
  outcome: string;
  result?: object | undefined;
}

const COLUMNS = [
  ...["seq", "id", "automation_id", "key", "about", "status", "is_trial", "depth", "untrusted", "due_at"],
  ...["created_at", "ended_at", "outcome", "extras", "payload"],
] as const;

const insert = prepared((db, p: FiringRow) =>
  db.insertInto("firings").values(Object.fromEntries(COLUMNS.map((column) => [column, p[column]])) as never),
);

export function announceFiring(
  { actingAs, actor }: Change,
  verb: string,
  { id, owner }: AutomationRow,
  firing: FiringRow,
) {
  const data = { automation_id: id, status: firing.status };
  const { emit } = actingAs({ ...actor, cause: causeOf(firing) });
  return emit(`firing.${verb}`, { subject: firing.id, audience: [memberTopic(owner)], data });
}

/** One lane for each automation, so that it works through its firings in order and holds up no other. */
export const scheduleWork = (change: Change, id: string, at = change.now) =>
  change.schedule(WORK_FIRINGS, id, { at, key: id, lane: id });

/** Logs a firing, and queues its action with this change. Gives nothing if the automation is off or gone. */
export async function fire(change: Change, id: string, occasion: Occasion): Promise<FiringRow | undefined> {
  const { db, now } = change;
  const { about, payload, cause, key = null, isTrial, ending: given, ...extras } = occasion;
  const automation = await findAutomation(db, id);
  if (!automation || (automation.state !== "on" && !isTrial)) return undefined;
  const earlier = key !== null && (await findFiringByKey(db, id, key));
  if (earlier) return earlier;

  const depth = cause.depth + 1;
  const ending = given ?? (await endingAtOnce(change, automation, depth));
  const firing: FiringRow = {
    ...{ seq: 0, id: newId("fir"), automation_id: id, key, depth, run_id: null, review_id: null, result: null },
    about: preview(about),
    status: ending?.status ?? "queued",
    outcome: ending?.outcome ?? "",
    is_trial: isTrial ? 1 : 0,
    untrusted: cause.untrusted ? 1 : 0,
    due_at: ending ? null : now,
    created_at: now,
    ended_at: ending ? now : null,
    extras: JSON.stringify(given ? { ...extras, isOnlyLogged: true } : extras),
    payload: JSON.stringify(payload),
  };
  firing.seq = announceFiring(change, ending ? "ended" : "started", automation, firing);
  await insert(db, firing);
  if (ending) await change.trigger(firingEnded, { automation, firing });
  else scheduleWork(change, id);
  return firing;
}

export const skipped = (outcome: string): Ending => ({ status: "skipped", outcome });

/** Why the owner's automations cannot act now, if they cannot. */
export function hindrance(name: string, owner: Actor | undefined): Ending | undefined {
  if (!owner) return skipped(`${name} was removed.`);
  if (owner.isPaused) return skipped(`A person has paused ${name}.`);
  return owner.toolsets.includes("automation") ? undefined : skipped(`${name} no longer has the automation toolset.`);
}

async function endingAtOnce(change: Change, automation: AutomationRow, depth: number): Promise<Ending | undefined> {
  if (depth > MAX_CAUSAL_DEPTH)
    return skipped(`This is the end of a chain of ${MAX_CAUSAL_DEPTH} automations and runs, which looks like a loop.`);
  const branching = await branchingOf(change, automation, depth);
  if (branching) {
    await pause(change, automation, branching);
    return skipped(branching);
  }
  const hindered = hindrance(automation.owner, await ownerActor(change.db, automation.owner));
  return hindered ?? (automation.action_type === "log" ? { status: "ok", outcome: "Logged." } : undefined);
}

/** `automation` must have been read in this change. */
export async function endFiring(change: Change, automation: AutomationRow, id: string, ending: Ending): Promise<void> {
  const firing = await updateFiring(change.db, id, {
    ...ending,
    result: ending.result ? JSON.stringify(ending.result) : null,
    due_at: null,
    review_id: null,
    ended_at: change.now,
  });
  announceFiring(change, "ended", automation, firing);
  if (!firing.is_trial) await countOutcome(change, automation, firing);
  await change.trigger(firingEnded, { automation, firing });
}
