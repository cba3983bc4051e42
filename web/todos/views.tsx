import type { ComponentProps, PropsWithChildren, ReactNode } from "react";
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
  <div className="flex min-w-0 snap-start flex-col rounded-xl bg-wash">
    <h2 className="flex items-center gap-2 px-3 pt-2.5 pb-1 text-[13px] font-semibold">
      {icon}
      {pile.label}
      <span className="font-normal text-muted tabular-nums">{pile.todos.length}</span>
    </h2>
    <Pile Entry={Card} empty="Nothing here" {...pile} className="min-h-24 flex-1 rounded-xl p-1.5" />
  </div>
);

const Columns = ({ children }: PropsWithChildren) => (
  <div className="relative -mx-4 grid flex-1 auto-cols-[78%] grid-flow-col gap-2 overflow-x-auto px-4 max-md:snap-x max-md:scroll-px-4 md:mx-0 md:auto-cols-[minmax(11.5rem,1fr)] md:px-0">
    {children}
  </div>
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
