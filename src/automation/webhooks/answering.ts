import { type AutomationRow, extrasOf, type FiringRow, findFiring } from "#automation/automations";
import { lookUntil, memberTopic, type Services } from "#runtime";

/** Waits up to `WAIT_MAX_SECONDS` for a firing to end, and gives it as it then is. */
export const outcomeOf = (services: Services, { owner }: AutomationRow, firing: FiringRow, signal: AbortSignal) =>
  lookUntil(services, {
    seconds: services.settings.WAIT_MAX_SECONDS,
    signal,
    topics: [memberTopic(owner)],
    wants: ({ subject }) => subject === firing.id,
    look: async () => (await findFiring(services.db, firing.id)) ?? firing,
    isSettled: ({ ended_at }) => ended_at !== null,
  });

/** Why a firing failed is for its owner. So is a result from before `respond` was set, which a repeated call would get. */
export function shownToSender(firing: FiringRow) {
  const { status, outcome, result, run_id } = firing;
  if (status !== "ok" || !extrasOf(firing).run?.isShared) return {};
  return { result: run_id ? outcome : JSON.parse(result ?? "null") };
}
