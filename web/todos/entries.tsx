import { GripVertical } from "lucide-react";
import type { PropsWithChildren } from "react";
import { Button, Checkbox, GridListItem } from "react-aria-components";
import { SelectItem } from "../items/parts.ts";
import type { Todo } from "./arranging.ts";
import { useDesk } from "./desk.ts";
import { TodoFacts } from "./facts.tsx";
import { LANE_LOOKS, LaneIcon } from "./lanes.tsx";
import { MoveMenu, type Neighbours } from "./move-menu.tsx";

export type EntryProps = { todo: Todo } & Neighbours;

/** Marks for a moment what someone else has just changed. */
function Glow({ todo: { id, version } }: { todo: Todo }) {
  const classes =
    "pointer-events-none absolute inset-0 animate-fade rounded-[inherit] opacity-0 inset-ring-2 inset-ring-amber";
  return useDesk().news.includes(id) && <span key={version} data-changed className={classes} />;
}

/** All of it can be dragged. The grip is for a keyboard or a screen reader, and shows only to them. */
const Entry = ({ todo, className, children }: PropsWithChildren<{ todo: Todo; className: string }>) => (
  <GridListItem
    id={todo.id}
    textValue={todo.title}
    className={`group relative cursor-pointer -outline-offset-2 data-dragging:opacity-40 ${className}`}
  >
    <Button
      slot="drag"
      className="absolute top-1 left-1 z-2 rounded bg-raised p-0.5 opacity-0 focus-visible:opacity-100"
    >
      <GripVertical />
    </Button>
    {children}
    <Glow todo={todo} />
  </GridListItem>
);

function Tick({ todo: { id, title, done, status } }: { todo: Todo }) {
  const { move } = useDesk();
  return (
    <Checkbox
      slot={null}
      aria-label={`Done: ${title}`}
      isSelected={done}
      onChange={() => void move(id, { status: done ? "next" : "done" })}
      className="relative -m-1.5 shrink-0 cursor-pointer rounded-full p-2 outline-link hover:bg-green/15 data-focus-visible:outline-2"
    >
      <span title={`${LANE_LOOKS[status].label}. Click to ${done ? "reopen" : "finish"} it.`}>
        <LaneIcon lane={status} />
      </span>
    </Checkbox>
  );
}

const titleClasses = ({ done }: Todo) => (done ? "text-muted line-through" : "");

export const Row = ({ todo, ...neighbours }: EntryProps) => (
  <Entry
    todo={todo}
    className="flex items-center gap-3 border-b py-1.5 pr-2 pl-4 last:border-b-0 hover:bg-wash/50 has-[[data-selects]:checked]:bg-action/6"
  >
    <Tick todo={todo} />
    <div className="flex min-w-0 flex-1 gap-x-3 gap-y-1 py-1 max-md:flex-col md:items-center">
      <span className={`line-clamp-2 min-w-0 flex-1 font-medium ${titleClasses(todo)}`}>{todo.title}</span>
      <TodoFacts todo={todo} />
    </div>
    {/* Out of sight until wanted, or it reads as the tick. A press on it must not go on to the row, and open it. */}
    <span
      className="pointer-fine:not-group-hover:not-group-focus-within:not-has-checked:opacity-0"
      onPointerDown={(event) => event.stopPropagation()}
    >
      <SelectItem item={todo} />
    </span>
    <MoveMenu todo={todo} {...neighbours} />
  </Entry>
);

export const Card = ({ todo, ...neighbours }: EntryProps) => (
  <Entry todo={todo} className="card mb-1.5 flex flex-col gap-1.5 rounded-lg p-2.5 hover:border-edge">
    <div className="flex items-start gap-1.5">
      <Tick todo={todo} />
      <span className={`line-clamp-3 min-w-0 flex-1 text-[13px] leading-5 font-medium ${titleClasses(todo)}`}>
        {todo.title}
      </span>
      <span className="-m-1.5 -ml-1 flex">
        <MoveMenu todo={todo} {...neighbours} />
      </span>
    </div>
    <TodoFacts todo={todo} />
  </Entry>
);

export const Chip = ({ todo }: EntryProps) => (
  <Entry
    todo={todo}
    className="mb-0.5 flex min-h-6 items-center gap-1 rounded-md bg-wash px-0.5 hover:bg-line md:px-1.5"
  >
    <span className="*:size-3! max-md:hidden">
      <LaneIcon lane={todo.status} />
    </span>
    <span title={todo.title} className={`truncate text-[10px] max-md:text-clip md:text-xs ${titleClasses(todo)}`}>
      {todo.title}
    </span>
  </Entry>
);
