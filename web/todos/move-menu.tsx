import { ArrowDown, ArrowUp, CalendarDays, CalendarOff, Ellipsis, UserRound, UserRoundX } from "lucide-react";
import { Separator } from "react-aria-components";
import { useMemberNames } from "../bus/members/roster.ts";
import { Button } from "../ui/button.tsx";
import { Menu, Option, Submenu } from "../ui/menu.tsx";
import type { Move, Todo } from "./arranging.ts";
import { addDays } from "./days.ts";
import { useDesk } from "./desk.ts";
import { LANE_LOOKS, LANES } from "./lanes.tsx";

export interface Neighbours {
  above?: Todo;
  below?: Todo;
}

const DUE = [
  ["Today", 0],
  ["Tomorrow", 1],
  ["In a week", 7],
] as const;

/** Apart, so that only an open menu reads the roster. */
function AssignTo({ todo: { id, assignee } }: { todo: Todo }) {
  const { move } = useDesk();
  const others = useMemberNames().filter((name) => name !== assignee);
  return (
    <Submenu label="Assign to" icon={UserRound}>
      {others.map((name) => (
        <Option key={name} label={name} icon={UserRound} onAction={() => void move(id, { assignee: name })} />
      ))}
      {assignee && <Option label="Nobody" icon={UserRoundX} onAction={() => void move(id, { assignee: null })} />}
    </Submenu>
  );
}

/** Does without a drag what a drag does: a phone shows one lane at a time. */
export function MoveMenu({ todo, above, below }: { todo: Todo } & Neighbours) {
  const { today, move } = useDesk();
  const to = (where: Move) => () => void move(todo.id, where);
  return (
    <Menu trigger={<Button look="quiet" icon={Ellipsis} label={`Move ${todo.title}`} />}>
      {!todo.done && <AssignTo todo={todo} />}
      <Submenu label="Due" icon={CalendarDays}>
        {DUE.map(([label, days]) => (
          <Option key={label} label={label} icon={CalendarDays} onAction={to({ due_date: addDays(today, days) })} />
        ))}
        {todo.due_date && <Option label="No date" icon={CalendarOff} onAction={to({ due_date: null })} />}
      </Submenu>
      <Separator className="my-1.5 border-t" />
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
    </Menu>
  );
}
