import { Link } from "@tanstack/react-router";
import { Circle, CircleAlert, CircleCheck, Contrast, type LucideIcon } from "lucide-react";
import type { Output } from "../../api/client.ts";
import { useRead } from "../../api/operations.ts";
import { inWords } from "../../ui/words.ts";

export type Task = Output<"GET /tasks">["tasks"][number];
export type Status = Task["status"];

const LOOKS: Record<Status, [LucideIcon, string]> = {
  working: [Contrast, "text-amber [&_path]:fill-current"],
  blocked: [CircleAlert, "text-red"],
  open: [Circle, "text-muted"],
  done: [CircleCheck, "text-green"],
};

/** In the order in which they deserve a look. */
export const STATUSES = Object.keys(LOOKS) as Status[];

export function StatusIcon({ status }: { status: Status }) {
  const [Icon, colour] = LOOKS[status];
  return <Icon role="img" aria-label={inWords(status)} className={colour} />;
}

export const TaskChip = ({ task: { code, status, assignee } }: { task: Task }) => (
  <Link
    to={`/tasks/${code}`}
    className="inline-flex h-6.5 items-center gap-1.5 rounded-full border bg-raised pr-2.5 pl-1.5 text-xs hover:border-edge"
  >
    <StatusIcon status={status} />
    <span className="font-medium">{code}</span> <span className="text-muted">{assignee}</span>
  </Link>
);

export function useTaskInHand(assignee: string): Task | undefined {
  const { data } = useRead("GET /tasks", { status: "working", limit: 100 }, { changedBy: ["task"] });
  return data?.tasks.find((task) => task.assignee === assignee);
}
