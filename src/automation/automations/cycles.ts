// The loops that depth alone does not end. Each check gives the reason for a pause, if there is one.
import { findMember } from "#bus/members";
import { HOUR } from "#kernel";
import type { View } from "#runtime";
import { type AutomationRow, firingsOf } from "./store.ts";

/** So many firings this deep within an hour are a loop that branches. */
const BRANCHING = { depth: 4, firings: 100, among: 500 };

/** Newest first. Switching it on starts the count afresh. */
const latestOf = ({ db }: View, { id, armed_seq }: AutomationRow) =>
  firingsOf(db, id).select(["depth", "created_at"]).where("seq", ">", armed_seq).orderBy("seq", "desc");

/** Depth bounds a chain's length, but not its width. */
export async function branchingOf(view: View, automation: AutomationRow, depth: number) {
  if (depth < BRANCHING.depth) return undefined;
  const latest = await latestOf(view, automation).limit(BRANCHING.among).execute();
  const deep = latest.filter((firing) => firing.depth >= BRANCHING.depth && firing.created_at > view.now - HOUR);
  if (deep.length < BRANCHING.firings) return undefined;
  return `Other automations and runs set it off ${BRANCHING.firings} times within an hour, which looks like a loop.`;
}

/** An outside agent's answer starts at depth 0 again. What came from beyond the workspace is no such answer; a trial may be. */
export async function echoOf(view: View, automation: AutomationRow, woken: string | undefined) {
  const { PAIR_CAP, RATE_LIMIT_MAX } = view.settings;
  if (woken === undefined || PAIR_CAP === 0 || RATE_LIMIT_MAX === 0) return undefined;
  const member = await findMember(view.db, woken);
  if (member?.type === "person" || member?.type === "hosted") return undefined;
  const oldestCounted = await latestOf(view, automation)
    .where("status", "=", "ok")
    .where((firing) => firing("untrusted", "=", 0).or("is_trial", "=", 1))
    .limit(1)
    .offset(PAIR_CAP - 1)
    .executeTakeFirst();
  if (!oldestCounted || oldestCounted.created_at <= view.now - HOUR) return undefined;
  return `It woke ${woken} ${PAIR_CAP} times within an hour, which looks like a loop.`;
}
