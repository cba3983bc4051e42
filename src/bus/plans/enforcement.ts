import { findMember } from "#bus/members";
import { fileReview, onDecision, tellRequester, withdrawReview } from "#bus/reviews";
import { checkAssignee, codeOf, requestUpdate, requireTask, taskChanged, taskChanging } from "#bus/tasks";
import { forbidden, paused } from "#kernel";
import { on, type View } from "#runtime";
import { savePlan } from "./changes.ts";
import { findPlan, tasksOf } from "./store.ts";

const guardStep = on(taskChanging, async (change, { task, wanted, patch, remarks }) => {
  const { db, actor } = change;
  const plan = task.plan_id === null ? undefined : await findPlan(db, task.plan_id);
  if (!plan) return;

  if (wanted.status === "working" || wanted.status === "done") {
    if (plan.status === "paused")
      throw paused(`The plan of ${codeOf(task)} is paused. Stop work on it until a person resumes it.`);
    if (!actor.isPerson && actor.name !== task.assignee) {
      throw forbidden(
        `${codeOf(task)} is a step that a person gave to ${task.assignee}. Only they can start or finish it.`,
      );
    }
    // Such a step is often a sign-off that later steps wait on, and a person's key may be in an agent's hands.
    if (!actor.isPerson && actor.isHuman) {
      throw forbidden(`${codeOf(task)} is a person's step. ${actor.name} must start or finish it in the web app.`);
    }
  }

  if (patch.assignee && !actor.isPerson) {
    const { assignee } = patch;
    delete patch.assignee;
    await checkAssignee(change, assignee, task.room);
    await fileReview(change, {
      kind: "handover",
      subject: task.id,
      room: task.room,
      title: `Hand ${codeOf(task)} from ${task.assignee} to ${assignee}`,
      detail: task.title,
      payload: assignee,
      choices: [
        { decision: "approve", label: "Hand over" },
        { decision: "reject", label: "Keep", takes_note: true },
      ],
    });
    remarks.push(
      `A person must approve handing over a plan's step, and has been asked. It stays with ${task.assignee} until then.`,
    );
  }
});

const namesPerson = async ({ db }: View, name: string | null | undefined) =>
  typeof name === "string" && (await findMember(db, name))?.type === "person";

/** Later steps read the result of a person's step as that person's word. */
const guardPersonsWord = on(taskChanging, async (change, { task, wanted, patch }) => {
  if (task.plan_id === null) return;
  if (change.actor.isPerson) {
    if (await namesPerson(change, patch.assignee))
      Object.assign(patch, { result: wanted.result ?? null, link: wanted.link ?? null });
  } else if (patch.result_by && (await namesPerson(change, task.assignee))) {
    throw forbidden(`${codeOf(task)} is a person's step. Only a person in the web app can write its result or link.`);
  }
});

const carryOutHandover = onDecision("handover", async (change, review, { decision, note }) => {
  const task = await requireTask(change, review.subject);
  const assignee: string = JSON.parse(review.payload ?? "null");
  if (decision === "approve") await requestUpdate(change, task, { assignee });
  const text = `${codeOf(task)} ${decision === "approve" ? `is now with ${assignee}` : `stays with ${task.assignee}`}.`;
  await tellRequester(change, review.requested_by, { about: task.id, text, note });
});

/** A plan is done while all of its steps are, and goes back to executing if one is reopened. */
const followSteps = on(taskChanged, async (change, { before, task }) => {
  const plan = before && task.plan_id !== null ? await findPlan(change.db, task.plan_id) : undefined;
  if (!plan) return;
  if (task.status === "done" || task.assignee !== before?.assignee) await withdrawReview(change, "handover", task.id);

  const isFinished = (await tasksOf(change.db, plan)).every(({ status }) => status === "done");
  if (isFinished && plan.status === "executing") await savePlan(change, plan, "done", { status: "done" });
  if (!isFinished && plan.status === "done") await savePlan(change, plan, "reopened", { status: "executing" });
});

export const stepReactions = [guardStep, guardPersonsWord, carryOutHandover, followSteps];
