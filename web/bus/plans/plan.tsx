import type { Output } from "../../api/client.ts";
import { useRead } from "../../api/operations.ts";
import { Badge, type Tone } from "../../ui/badge.tsx";
import { plural } from "../../ui/words.ts";

export type Plan = Output<"GET /plans/:id">["plan"];
export type Step = Plan["tasks"][number];

export const usePlan = (id: string) => useRead("GET /plans/:id", { id }, { changedBy: ["plan", "task"] });

const STATES: Record<Plan["status"], [label: string, Tone]> = {
  pending: ["Awaiting approval", "warn"],
  executing: ["In progress", "plain"],
  paused: ["Paused", "warn"],
  rejected: ["Rejected", "bad"],
  done: ["Done", "good"],
};

export function PlanBadge({ plan }: { plan: Plan }) {
  const [label, tone] = STATES[plan.status];
  return <Badge tone={tone}>{label}</Badge>;
}

export function progressOf({ tasks, status }: Plan): string {
  if (status === "pending" || status === "rejected") return plural(tasks.length, "step");
  return `${tasks.filter((step) => step.status === "done").length} of ${tasks.length} done`;
}
