import { Circle, CircleAlert, CircleCheck, CircleDashed, Contrast, type LucideIcon } from "lucide-react";
import type { Lane } from "./arranging.ts";

/** A lane has the icon of the task status that it stands for. */
export const LANE_LOOKS: Record<Lane, { label: string; icon: LucideIcon; colour: string }> = {
  triage: { label: "Triage", icon: CircleDashed, colour: "text-muted" },
  next: { label: "Next", icon: Circle, colour: "text-muted" },
  doing: { label: "Doing", icon: Contrast, colour: "text-amber [&_path]:fill-current" },
  blocked: { label: "Blocked", icon: CircleAlert, colour: "text-red" },
  done: { label: "Done", icon: CircleCheck, colour: "text-green" },
};

export const LANES = Object.keys(LANE_LOOKS) as Lane[];

export function LaneIcon({ lane }: { lane: Lane }) {
  const { icon: Icon, colour } = LANE_LOOKS[lane];
  return <Icon className={colour} />;
}
