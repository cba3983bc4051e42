import { isRoomMember } from "#bus/conversations";
import { notFound, preview } from "#kernel";
import type { View } from "#runtime";
import type { Db } from "#storage";
import type { Step } from "./rules.ts";

export interface PlanRow {
  id: string;
  seq: number;
  room: string;
  author: string;
  title: string;
  summary: string;
  status: "pending" | "executing" | "paused" | "rejected" | "done";
  /** Rises with every edit. An approval names the one that it is for. */
  version: number;
  /** JSON. A step becomes a task only on approval. */
  steps: string;
  edited_by: string | null;
  created_at: number;
  updated_at: number;
}

declare module "#storage" {
  interface Tables {
    plans: PlanRow;
  }
}

export const stepsOf = (plan: PlanRow): Step[] => JSON.parse(plan.steps);

export const findPlan = (db: Db, id: string) =>
  db.selectFrom("plans").selectAll().where("id", "=", id).executeTakeFirst();

/** A plan is as visible as its room. */
export async function requirePlan({ db, actor }: View, id: string): Promise<PlanRow> {
  const plan = await findPlan(db, id);
  if (plan && (actor.isAdmin || (await isRoomMember(db, actor.name, plan.room)))) return plan;
  throw notFound(`None of your rooms has a plan ${preview(id, 40)}. get_plan with a room gives its latest.`);
}

export const tasksOf = (db: Db, plan: PlanRow) =>
  db.selectFrom("tasks").selectAll().where("plan_id", "=", plan.id).orderBy("number").execute();
