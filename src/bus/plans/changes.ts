import { roomEvent } from "#bus/conversations";
import { fileReview } from "#bus/reviews";
import { checkAssignee, nextTaskNumber } from "#bus/tasks";
import type { Change } from "#runtime";
import { inheritedNumbers, resolveDependencies, type Step, type StepDraft } from "./rules.ts";
import type { PlanRow } from "./store.ts";

/** Checks the drafts and gives each its code. Returns them as they are stored. */
export async function settleSteps(
  change: Change,
  room: string,
  drafts: StepDraft[],
  before: Step[] = [],
): Promise<string> {
  const numbers = inheritedNumbers(before, drafts);
  const steps: Step[] = [];
  for (const [index, { title, assignee, estimate = null }] of drafts.entries()) {
    await checkAssignee(change, assignee, room);
    const number = numbers[index] ?? (await nextTaskNumber(change));
    steps.push({ number, title, assignee, estimate, depends_on: resolveDependencies(drafts, index) });
  }
  return JSON.stringify(steps);
}

export function savePlan(
  { db, now, emit }: Change,
  plan: PlanRow,
  verb: string,
  values: Partial<PlanRow>,
): Promise<PlanRow> {
  emit(`plan.${verb}`, roomEvent(plan.room, plan.id));
  return db
    .updateTable("plans")
    .set({ ...values, updated_at: now })
    .where("id", "=", plan.id)
    .returningAll()
    .executeTakeFirstOrThrow();
}

export function askForApproval(change: Change, { id, title, summary, room, version, author }: PlanRow) {
  const choices = [
    { decision: "approve", label: "Approve" },
    { decision: "reject", label: "Reject", takes_note: true },
  ];
  return fileReview(change, {
    id,
    kind: "plan",
    subject: id,
    title,
    detail: summary,
    room,
    version,
    requested_by: author,
    choices,
  });
}
