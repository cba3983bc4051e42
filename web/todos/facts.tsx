import { Bot, CalendarDays, Terminal, Users } from "lucide-react";
import { Avatar } from "../ui/avatar.tsx";
import { Badge, type Tone } from "../ui/badge.tsx";
import type { Todo } from "./arranging.ts";
import { nameOfDay } from "./days.ts";
import { useDesk } from "./desk.ts";

export function Due({ day, today, isDone }: { day: string; today: string; isDone?: boolean }) {
  const tone: Tone = isDone || day > today ? "plain" : day === today ? "warn" : "bad";
  return (
    <Badge icon={CalendarDays} tone={tone}>
      <span className="sr-only">{tone === "bad" ? "Overdue since" : "Due"}</span>
      {nameOfDay(day, today)}
    </Badge>
  );
}

const DueOnDesk = (props: { day: string; isDone: boolean }) => <Due {...props} today={useDesk().today} />;

function Source({ source, owner }: Pick<Todo, "source" | "owner">) {
  const [Icon, label] = source === "agent" ? [Bot, `Filed by ${owner}`] : [Terminal, `Filed by a script, as ${owner}`];
  return (
    <span role="img" aria-label={label} title={label}>
      <Icon className="size-3.5" />
    </span>
  );
}

export const TodoFacts = ({
  todo: { due_date, done, assignee, task, collections, visibility, source, owner },
}: {
  todo: Todo;
}) => (
  <span className="flex min-w-0 flex-wrap items-center gap-x-2 gap-y-1 text-xs text-muted empty:hidden">
    {due_date && <DueOnDesk day={due_date} isDone={done} />}
    {assignee && (
      <span className="flex min-w-0 items-center gap-1">
        <Avatar name={assignee} size="tiny" />
        <span className="truncate">
          {assignee}
          {task && ` · ${task.code}`}
        </span>
      </span>
    )}
    {collections.length > 0 && <span className="max-w-40 truncate">{collections.join(", ")}</span>}
    {source && <Source source={source} owner={owner} />}
    {visibility === "workspace" && <Users role="img" aria-label="Shared with the workspace" className="size-3.5" />}
  </span>
);
