import {
  ArrowDown,
  ArrowUp,
  CalendarDays,
  CalendarOff,
  ChevronRight,
  Ellipsis,
  UserRound,
  UserRoundX,
} from "lucide-react";
import { Separator, SubmenuTrigger } from "react-aria-components";
import { useMemberNames } from "../bus/members/roster.ts";
import { Button } from "../ui/button.tsx";
import { Floating, Menu, Option, Options } from "../ui/menu.tsx";
import type { Move, Todo } from "./arranging.ts";
import { addDays } from "./days.ts";
import { useDesk } from "./desk.ts";
import { LANE_LOOKS, LANES } from "./lanes.tsx";

export interface Neighbours {
  above?: Todo;
  below?: Todo;
}

const DUE = [
  ["Due today", 0],
  ["Due tomorrow", 1],
  ["Due in a week", 7],
] as const;

function Assignees({ todo: { id, assignee } }: { todo: Todo }) {
  const { move } = useDesk();
  const others = useMemberNames().filter((name) => name !== assignee);
  return (
    <Options>
      {assignee && <Option label="Nobody" icon={UserRoundX} onAction={() => void move(id, { assignee: null })} />}
      {others.map((name) => (
        <Option key={name} label={name} icon={UserRound} onAction={() => void move(id, { assignee: name })} />
      ))}
    </Options>
  );
}

/** Does without a drag what a drag does: a phone shows one lane at a time. */
export function MoveMenu({ todo, above, below }: { todo: Todo } & Neighbours) {
  const { today, move } = useDesk();
  const to = (where: Move) => () => void move(todo.id, where);
  return (
    <Menu trigger={<Button look="quiet" icon={Ellipsis} label={`Move ${todo.title}`} />}>
      {!todo.done && (
        <SubmenuTrigger>
          <Option label="Assign to" icon={UserRound} aside={<ChevronRight />} />
          <Floating>
            <Assignees todo={todo} />
          </Floating>
        </SubmenuTrigger>
      )}
      {above && <Option label="Move up" icon={ArrowUp} onAction={to({ beside: { side: "before", todo: above } })} />}
      {below && <Option label="Move down" icon={ArrowDown} onAction={to({ beside: { side: "after", todo: below } })} />}
      {LANES.filter((lane) => lane !== todo.status).map((status) => (
        <Option
          key={status}
          label={LANE_LOOKS[status].label}
          icon={LANE_LOOKS[status].icon}
          onAction={to({ status })}
        />
      ))}
      <Separator className="my-1.5 border-t" />
      {DUE.map(([label, days]) => (
        <Option key={label} label={label} icon={CalendarDays} onAction={to({ due_date: addDays(today, days) })} />
      ))}
      {todo.due_date && <Option label="No date" icon={CalendarOff} onAction={to({ due_date: null })} />}
    </Menu>
  );
}
