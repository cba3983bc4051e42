import { memberRevoked } from "#bus/members";
import { adminStoodDown } from "#bus/people";
import { onDecision } from "#bus/reviews";
import { type Change, defineFeature, on, prunes } from "#runtime";
import { followRun } from "./actions/reporting.ts";
import { createAutomation } from "./creating.ts";
import { getFiring, listFirings, retryFiring } from "./log.ts";
import { deleteAutomation, getAutomation, listAutomations, tryAutomation, updateAutomation } from "./operations.ts";
import { PAUSED } from "./pausing.ts";
import { requireTrigger, saveAutomation } from "./saving.ts";
import { type AutomationRow, findAutomation } from "./store.ts";
import type { Trigger } from "./trigger.ts";
import { resumeHeld, workFirings } from "./working.ts";

export { ownerActor } from "./access.ts";
export { problemsForTool } from "./actions/tools.ts";
export { creation } from "./creating.ts";
export { acceptedBy, describeMatch, fieldOf, Match, matches } from "./filters.ts";
export { fire, firingEnded, type Occasion, skipped } from "./firing.ts";
export { common } from "./schema.ts";
export {
  type AutomationRow,
  armed,
  extrasOf,
  type FiringRow,
  findFiring,
  findFiringByKey,
  firingsOf,
  secretsOf,
  updateAutomationRow,
} from "./store.ts";
export { defineTrigger } from "./trigger.ts";

/** A trigger and an action, with one log. Each kind of trigger is a feature of its own. */
export function automations(kinds: readonly Trigger[]) {
  const triggers = new Map(kinds.map((trigger) => [trigger.type, trigger]));
  const switchTo = (change: Change, automation: AutomationRow, enabled: boolean) =>
    saveAutomation(change, requireTrigger(triggers, automation.trigger_type), automation, { enabled });
  async function switchOff(change: Change, owner: string, isMeant = (_: AutomationRow) => true) {
    const theirs = change.db.selectFrom("automations").selectAll().where("owner", "=", owner);
    for (const automation of await theirs.where("state", "!=", "off").execute())
      if (isMeant(automation)) await switchTo(change, automation, false);
  }

  return defineFeature({
    operations: [
      createAutomation(triggers),
      listAutomations,
      getAutomation(triggers),
      updateAutomation(triggers),
      deleteAutomation,
      tryAutomation(triggers),
      listFirings,
      getFiring,
      retryFiring,
    ],
    jobs: [workFirings],
    reactions: [
      followRun,
      ...resumeHeld,
      onDecision(PAUSED, async (change, { subject }, { decision }) => {
        const automation = await findAutomation(change.db, subject);
        if (automation) await switchTo(change, automation, decision === "resume");
      }),
      // The name can be registered again, and its next holder must not find them running.
      on(memberRevoked, (change, { name }) => switchOff(change, name)),
      on(adminStoodDown, (change, { name }) =>
        switchOff(change, name, ({ trigger_type }) => triggers.get(trigger_type)?.isForAdmins === true),
      ),
      prunes("firings", ["seq"], (row, { cutoff }) => row("ended_at", "<", cutoff)),
    ],
  });
}
