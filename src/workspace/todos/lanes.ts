import type { TaskRow } from "#bus/tasks";
import { invalid, isoTime } from "#kernel";
import type { Lane, TodoData } from "./kind.ts";

export const STATUS_OF_LANE = {
  triage: "open",
  next: "open",
  doing: "working",
  blocked: "blocked",
  done: "done",
} as const satisfies Record<Lane, TaskRow["status"]>;

const LANE_OF_STATUS = { open: "next", working: "doing", blocked: "blocked", done: "done" } as const;

/** Two lanes are an open task, so a to-do that is in either stays there. */
export const laneFollowing = (lane: Lane, status: TaskRow["status"]): Lane =>
  STATUS_OF_LANE[lane] === status ? lane : LANE_OF_STATUS[status];

/**
 * The lane that a caller asks for by `status` or `done`, if it is another. A script may send back a whole to-do with
 * one of the two changed, so the one that says nothing new gives way.
 */
export function laneAsked(lane: Lane, { status, done }: { status?: Lane | undefined; done?: boolean | undefined }) {
  const moved = status === lane ? undefined : status;
  if (done === undefined || done === (lane === "done")) return moved;
  if (moved === undefined) return done ? "done" : "next";
  if (done !== (moved === "done")) throw invalid(`status ${moved} and done ${done} contradict each other. Give one.`);
  return moved;
}

/** Its new assignee has not started on it, and giving it to someone is a decision to do it. */
export function laneAfterHandover(lane: Lane, assignee: string | null): Lane {
  return lane === "doing" || (lane === "triage" && assignee !== null) ? "next" : lane;
}

export const inLane = (status: Lane, now: number, before?: TodoData) => ({
  status,
  completed_at: status === "done" ? (before?.completed_at ?? isoTime(now)) : null,
});
