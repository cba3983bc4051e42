import { type AutomationRow, type FiringRow, findFiring } from "#automation/automations";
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

/** Why a firing failed is for its owner: the reason may name what the sender should not know of. */
export const shownToSender = ({ status, outcome, result, run_id }: FiringRow) =>
  status === "ok" ? { result: run_id ? outcome : JSON.parse(result ?? "null") } : {};
