import type { ComponentProps, ReactNode } from "react";
import { ColumnFrame, Columns } from "../ui/columns.tsx";
import { Section } from "../ui/page.tsx";
import { periodOf, periodsFrom, type Sort, sorted } from "./arranging.ts";
import { useDesk } from "./desk.ts";
import { Card, Row } from "./entries.tsx";
import { LANE_LOOKS, LANES, LaneIcon } from "./lanes.tsx";
import { Pile } from "./pile.tsx";

export function ListView({ sort }: { sort: Sort }) {
  const todos = sorted(useDesk().todos, sort);
  const finished = todos.filter(({ done }) => done);
  return (
    <>
      <Pile
        label="Open to-dos"
        todos={todos.filter(({ done }) => !done)}
        Entry={Row}
        drop={{ status: "next" }}
        isOrdered={sort === "position"}
        empty="Everything is done."
        className="card overflow-clip"
      />
      {finished.length > 0 && (
        <Section title="Done">
          <Pile label="Done" todos={finished} Entry={Row} drop={{ status: "done" }} className="card overflow-clip" />
        </Section>
      )}
    </>
  );
}

type ColumnProps = Omit<ComponentProps<typeof Pile>, "Entry"> & { icon?: ReactNode };

export const Column = ({ icon, ...pile }: ColumnProps) => (
  <ColumnFrame label={pile.label} icon={icon} count={pile.todos.length}>
    <Pile Entry={Card} empty="Nothing here" {...pile} className="min-h-24 flex-1 rounded-xl p-1.5" />
  </ColumnFrame>
);

export function BoardView() {
  const todos = sorted(useDesk().todos, "position");
  return (
    <Columns>
      {LANES.map((lane) => (
        <Column
          key={lane}
          label={LANE_LOOKS[lane].label}
          icon={<LaneIcon lane={lane} />}
          todos={todos.filter(({ status }) => status === lane)}
          drop={{ status: lane }}
          isOrdered={lane !== "done"}
        />
      ))}
    </Columns>
  );
}

export function TimeView() {
  const { todos, today } = useDesk();
  const open = sorted(todos, "due").filter(({ done }) => !done);
  return (
    <Columns>
      {periodsFrom(today).map(({ label, day }) => (
        <Column
          key={label}
          label={label}
          todos={open.filter((todo) => periodOf(todo, today) === label)}
          drop={day === undefined ? undefined : { due_date: day }}
        />
      ))}
    </Columns>
  );
}
