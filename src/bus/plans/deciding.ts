import { z } from "zod";
import { postToRoom } from "#bus/conversations";
import { DecisionNote, decide, findReview, onDecision, recordDecision, tellRequester } from "#bus/reviews";
import { alertTask, checkAssignee, createTask } from "#bus/tasks";
import { conflict, Id } from "#kernel";
import { type Change, operation } from "#runtime";
import { askForApproval, savePlan, settleSteps } from "./changes.ts";
import { OnePlan, onePlan, StepDrafts, Summary, Title } from "./schema.ts";
import { type PlanRow, requirePlan, stepsOf, tasksOf } from "./store.ts";

const BY_A_PERSON = { who: "person", effect: "write", output: OnePlan } as const;
const Word = z.object({ id: Id, version: z.int().optional(), note: DecisionNote });
type Word = z.output<typeof Word>;

async function planIn(change: Change, status: PlanRow["status"], { id, version }: Word) {
  const plan = await requirePlan(change, id);
  if (plan.status !== status) throw conflict(`This plan is ${plan.status}, not ${status}. Read it again.`);
  if (version !== undefined && version !== plan.version)
    throw conflict("This plan was edited since you saw it. Read it again.");
  return plan;
}

export const editPlan = operation({
  ...BY_A_PERSON,
  name: "edit_plan",
  summary: "Change a pending plan. Its version rises, so an approval of the old text is refused.",
  http: "POST /plans/:id",
  input: z.object({
    id: Id,
    version: z.int(),
    tasks: StepDrafts,
    title: Title.optional(),
    summary: Summary.optional(),
  }),
  async run(change, { tasks, title, summary, ...word }) {
    const plan = await planIn(change, "pending", word);
    const steps = await settleSteps(change, plan.room, tasks, stepsOf(plan));
    const edited = await savePlan(change, plan, "edited", {
      steps,
      title,
      summary,
      version: plan.version + 1,
      edited_by: change.actor.name,
    });
    await askForApproval(change, edited);
    return onePlan(change, edited);
  },
});

async function decidePlan(change: Change, decision: "approve" | "reject", word: Word) {
  const { id } = await planIn(change, "pending", word);
  const review = await findReview(change.db, "plan", id);
  if (!review) throw new Error(`The pending plan ${id} has no review.`);
  await decide(change, review, { ...word, decision });
  return onePlan(change, await requirePlan(change, id));
}

export const approvePlan = operation({
  ...BY_A_PERSON,
  name: "approve_plan",
  summary: "Approve the version of a pending plan that you read, and assign its tasks.",
  http: "POST /plans/:id/approve",
  input: Word.required({ version: true }),
  run: (change, word) => decidePlan(change, "approve", word),
});

export const rejectPlan = operation({
  ...BY_A_PERSON,
  name: "reject_plan",
  summary: "Reject a pending plan, and tell its author.",
  http: "POST /plans/:id/reject",
  input: Word,
  run: (change, word) => decidePlan(change, "reject", word),
});

export const onPlanDecision = onDecision("plan", async (change, { subject }, { decision, note }) => {
  const plan = await requirePlan(change, subject);
  const isApproved = decision === "approve";
  await savePlan(change, plan, isApproved ? "approved" : "rejected", { status: isApproved ? "executing" : "rejected" });
  if (isApproved) await assignSteps(change, plan);

  const approval = plan.edited_by ? "Approved, with edits that get_plan shows," : "Approved";
  const text = `${isApproved ? approval : "Rejected"} your plan "${plan.title}" (${plan.id}).`;
  await tellRequester(change, plan.author, { about: plan.id, text, note });
});

async function assignSteps(change: Change, plan: PlanRow) {
  const taskIds: string[] = [];
  for (const { number, title, assignee, depends_on } of stepsOf(plan)) {
    // Membership may have changed since the plan was proposed.
    await checkAssignee(change, assignee, plan.room);
    const blockerIds = depends_on.flatMap((position) => taskIds[position - 1] ?? []);
    const step = { number, title, assignee, blockerIds, room: plan.room, creator: plan.author, plan_id: plan.id };
    taskIds.push((await createTask(change, step)).id);
  }
}

const HOLDS = {
  pause: {
    from: "executing",
    to: "paused",
    done: "paused",
    says: "Paused",
    advice: "Stop work on it until it is resumed.",
  },
  resume: { from: "paused", to: "executing", done: "resumed", says: "Resumed", advice: "Work on it can go on." },
} as const;

async function hold(change: Change, decision: keyof typeof HOLDS, word: Word) {
  const { from, to, done, says, advice } = HOLDS[decision];
  const plan = await savePlan(change, await planIn(change, from, word), done, { status: to });
  await recordDecision(change, { ...plan, kind: "plan" }, { decision, note: word.note });
  await postToRoom(change, plan.room, {
    text: [`${says} the plan "${plan.title}". ${advice}`, word.note].filter(Boolean).join("\n\n"),
  });
  for (const task of await tasksOf(change.db, plan)) if (task.status !== "done") await alertTask(change, task, done);
  return onePlan(change, plan);
}

export const pausePlan = operation({
  ...BY_A_PERSON,
  name: "pause_plan",
  summary: "Pause a plan. Its assignees are woken, and none of its steps can start or finish.",
  http: "POST /plans/:id/pause",
  input: Word,
  run: (change, word) => hold(change, "pause", word),
});

export const resumePlan = operation({
  ...BY_A_PERSON,
  name: "resume_plan",
  summary: "Let a paused plan go on, and wake its assignees.",
  http: "POST /plans/:id/resume",
  input: Word,
  run: (change, word) => hold(change, "resume", word),
});
