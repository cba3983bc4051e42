import type { Output } from "../api/client.ts";
import { RunStatus } from "../runs/run-list.tsx";
import { Badge, type Tone } from "../ui/badge.tsx";

export type Loop = Output<"GET /loops/:id">;
export type LoopRun = Loop["runs"][number];
export type Round = Output<"GET /loop-runs/:id">["rounds"][number];

const ENDINGS: Record<NonNullable<LoopRun["stop_reason"]>, [Tone, string]> = {
  target_reached: ["good", "Target reached"],
  converged: ["good", "Converged"],
  max_iterations: ["plain", "Out of rounds"],
  budget: ["plain", "Out of budget"],
  time: ["plain", "Out of time"],
  error: ["bad", "Failed"],
  stopped: ["plain", "Stopped"],
};

export function LoopStatus({ run }: { run: LoopRun }) {
  if (!run.stop_reason) return <RunStatus run={run} />;
  const [tone, label] = ENDINGS[run.stop_reason];
  return <Badge tone={tone}>{label}</Badge>;
}

export const scoreInWords = (score: number | null) => (score === null ? "–" : String(Math.round(score * 10) / 10));
