import { findMember } from "#bus/members";
import { fileReview } from "#bus/reviews";
import { preview } from "#kernel";
import { ADMINS, type Change, memberTopic } from "#runtime";
import { type AutomationRow, type FiringRow, updateAutomationRow } from "./store.ts";

export const PAUSED = "automation_paused";
const MAX_FAILURES = 5;

export const announce = ({ emit }: Change, verb: string, { id, owner }: Pick<AutomationRow, "id" | "owner">) =>
  emit(`automation.${verb}`, { subject: id, audience: [memberTopic(owner), ADMINS] });

/** Its owner decides whether it goes on, or for an agent's the administrators. */
export async function pause(change: Change, automation: AutomationRow, reason: string): Promise<void> {
  const { id, name, owner, state } = automation;
  if (state !== "on") return;
  await updateAutomationRow(change.db, id, { state: "paused", due_at: null, updated_at: change.now });
  announce(change, "paused", automation);
  await fileReview(change, {
    kind: PAUSED,
    subject: id,
    title: `The automation ${name} was paused`,
    detail: reason,
    requested_by: owner,
    person: (await findMember(change.db, owner))?.type === "person" ? owner : null,
    choices: [
      { decision: "resume", label: "Switch it on again" },
      { decision: "leave", label: "Leave it off" },
    ],
  });
}

/** What was blocked, rejected or skipped is no fault of the automation, and an outsider could pause it that way. */
export async function countOutcome(change: Change, automation: AutomationRow, { status, outcome }: FiringRow) {
  const failures = status === "error" ? automation.failures + 1 : status === "ok" ? 0 : automation.failures;
  if (failures === automation.failures) return;
  await updateAutomationRow(change.db, automation.id, { failures });
  if (failures >= MAX_FAILURES)
    await pause(
      change,
      automation,
      `It failed ${failures} times in a row. The last time: ${preview(outcome.split("\n")[0] ?? "", 300)}`,
    );
}
