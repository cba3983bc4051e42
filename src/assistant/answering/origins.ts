import { optionsOf, type RunRow, type RunSpec, runThatSent } from "#assistant/runs";
import { causeOf } from "#kernel";
import type { Change } from "#runtime";

/** One deeper than the run and than what woke the agent, and as untrusted as either. */
export function causeAfter({ actor }: Change, run: RunRow) {
  const { depth, untrusted } = causeOf(run);
  return { depth: Math.max(depth, actor.cause.depth), untrusted: untrusted || actor.cause.untrusted };
}

/**
 * Whom a hosted agent acts for when `sender` asks. What one run asks of another agent is done for the same member,
 * within the same bounds, so that passing work on gains no right.
 */
export async function behalfOf(
  change: Change,
  sender: string,
  ...sentIds: (string | null)[]
): Promise<Omit<RunSpec, "trigger">> {
  for (const id of sentIds) {
    const origin = id === null ? undefined : await runThatSent(change.db, id);
    if (!origin) continue;
    const { audienceThread = origin.thread_id ?? undefined, isShared, tools } = optionsOf(origin);
    return { actsFor: origin.member, cause: causeAfter(change, origin), audienceThread, isShared, tools };
  }
  return { actsFor: sender };
}
