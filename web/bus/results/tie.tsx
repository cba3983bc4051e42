import { Link } from "@tanstack/react-router";
import type { PropsWithChildren } from "react";
import { useRead } from "../../api/operations.ts";
import { usePlan } from "../plans/plan.tsx";
import type { Result } from "./result-body.tsx";

/** The work that a card is for. */
export function Tie({ result: { task_id, plan_id } }: { result: Result }) {
  if (task_id) return <ForTask id={task_id} />;
  return plan_id && <ForPlan id={plan_id} />;
}

function ForTask({ id }: { id: string }) {
  const task = useRead("GET /tasks/:id", { id }, { changedBy: ["task"] }).data?.task;
  return <For to={`/tasks/${task?.code ?? id}`}>{task ? `${task.code}: ${task.title}` : "a task"}</For>;
}

function ForPlan({ id }: { id: string }) {
  const plan = usePlan(id).data?.plan;
  return <For to={`/plans/${id}`}>{plan ? `the plan ${plan.title}` : "a plan"}</For>;
}

// One line from the start, so that the buttons below do not move under a finger when the name arrives.
const For = ({ to, children }: PropsWithChildren<{ to: string }>) => (
  <Link to={to} className="block w-fit max-w-full truncate text-[13px] text-muted hover:text-ink hover:underline">
    For {children}
  </Link>
);
