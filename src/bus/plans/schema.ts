import { z } from "zod";
import { Decision, latestDecision } from "#bus/reviews";
import { abridge, codeOf, presentTasks, TaskStatus } from "#bus/tasks";
import { isoTime, Name, Text } from "#kernel";
import type { View } from "#runtime";
import { type PlanRow, stepsOf, tasksOf } from "./store.ts";

const MAX_STEPS = 50;

export const Title = z.string().trim().min(1).max(200);
export const Summary = Text.max(4000);

export const StepDrafts = z
  .array(
    z.object({
      title: Title,
      assignee: Name.describe("A member of the room"),
      estimate: z.union([z.string().trim().max(40), z.number().transform(String)]).optional(),
      depends_on: z
        .array(z.union([z.string(), z.int()]))
        .max(MAX_STEPS)
        .optional()
        .describe("Earlier steps, by title or number from 1"),
    }),
  )
  .min(1)
  .max(MAX_STEPS)
  .describe(`1-${MAX_STEPS} steps`);

const Step = z.object({
  id: z.string().nullable().describe("Its task, once the plan is approved"),
  code: z.string(),
  title: z.string(),
  assignee: z.string().nullable(),
  estimate: z.string().nullable(),
  depends_on: z.array(z.int()),
  status: TaskStatus.nullable(),
  waiting_on: z.array(z.string()),
  result: z.string().nullable(),
  link: z.string().nullable(),
});

export const PlanStatus = z.enum(["pending", "executing", "paused", "rejected", "done"]);

export const Plan = z.object({
  id: z.string(),
  seq: z.int(),
  room: z.string(),
  author: z.string(),
  title: z.string(),
  summary: z.string(),
  status: PlanStatus,
  version: z.int(),
  edited_by: z.string().nullable(),
  tasks: z.array(Step),
  decision: Decision.nullable().describe("A person's latest word on it"),
  created_at: z.string(),
  untrusted: z.literal(true),
});

export const OnePlan = z.object({ plan: Plan, next: z.string() });

const NEXT: Record<PlanRow["status"], string> = {
  pending: "Do not start. A person has yet to decide; wait_for_messages brings the decision.",
  executing: "Approved as it now reads. Do your steps once they wait on nothing, and report with update_task.",
  paused: "Stop work on this plan until a person resumes it.",
  rejected: "Do not do this work.",
  done: "Every step is done.",
};

export async function presentPlan(view: View, plan: PlanRow): Promise<z.input<typeof Plan>> {
  const tasks = (await presentTasks(view, await tasksOf(view.db, plan))).map(abridge);
  const notYetATask = { id: null, status: null, waiting_on: [], result: null, link: null };
  return {
    ...plan,
    tasks: stepsOf(plan).map((step) => {
      const code = codeOf(step);
      return { ...step, code, ...(tasks.find((task) => task.code === code) ?? notYetATask) };
    }),
    decision: await latestDecision(view.db, plan.id),
    created_at: isoTime(plan.created_at),
    // Several hands write in a plan: its author, whoever edited or decided it, and each assignee.
    untrusted: true,
  };
}

export const onePlan = async (view: View, plan: PlanRow) => ({
  plan: await presentPlan(view, plan),
  next: NEXT[plan.status],
});
