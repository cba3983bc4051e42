import { type AutomationRow, extrasOf, type FiringRow, findFiring } from "#automation/automations";
import { SECOND } from "#kernel";
import { memberTopic, type Services } from "#runtime";

/** Waits up to `WAIT_MAX_SECONDS` for a firing to end, and gives it as it then is. */
export function outcomeOf(
  { db, feed, settings }: Services,
  { owner }: AutomationRow,
  firing: FiringRow,
  signal: AbortSignal,
) {
  const endsAt = Date.now() + settings.WAIT_MAX_SECONDS * SECOND;
  return feed.subscribe({ wants: ({ subject }) => subject === firing.id, signal }, async (subscription, listen) => {
    listen([memberTopic(owner)]);
    for (;;) {
      const current = (await findFiring(db, firing.id)) ?? firing;
      if (current.ended_at !== null || (await subscription.next(endsAt - Date.now())) !== "news") return current;
    }
  });
}

/** Why a firing failed is for its owner. So is a result from before `respond` was set, which a repeated call would get. */
export function shownToSender(firing: FiringRow) {
  const { status, outcome, result, run_id } = firing;
  if (status !== "ok" || !extrasOf(firing).run?.isShared) return {};
  return { result: run_id ? outcome : JSON.parse(result ?? "null") };
}
