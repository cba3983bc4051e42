import { ChevronLeft, ChevronRight } from "lucide-react";
import { useState } from "react";
import { Button } from "../ui/button.tsx";
import { sorted, type Todo } from "./arranging.ts";
import { addMonths, daysAround, formatDay } from "./days.ts";
import { useDesk } from "./desk.ts";
import { Chip } from "./entries.tsx";
import { Pile } from "./pile.tsx";
import { Column } from "./views.tsx";

export function CalendarView() {
  const { todos, today } = useDesk();
  const [monthsAhead, setMonthsAhead] = useState(0);
  const month = addMonths(today, monthsAhead);
  const days = daysAround(month);
  const inOrder = sorted(todos, "position");
  return (
    <div className="grid items-start gap-4 lg:grid-cols-[1fr_13rem]">
      <div className="card min-w-0 overflow-clip">
        <div className="flex items-center gap-1 py-2 pr-2 pl-4">
          <h2 aria-live="polite" className="flex-1 font-semibold">
            {formatDay(month, { month: "long", year: "numeric" })}
          </h2>
          <Button
            look="quiet"
            icon={ChevronLeft}
            label="Previous month"
            onPress={() => setMonthsAhead(monthsAhead - 1)}
          />
          <Button onPress={() => setMonthsAhead(0)}>Today</Button>
          <Button look="quiet" icon={ChevronRight} label="Next month" onPress={() => setMonthsAhead(monthsAhead + 1)} />
        </div>
        <div className="grid grid-cols-7">
          {days.slice(0, 7).map((day) => (
            <span key={day} aria-hidden className="pb-1.5 text-center text-xs text-muted">
              {formatDay(day, { weekday: "short" })}
            </span>
          ))}
          {days.map((day) => (
            <Day
              key={day}
              day={day}
              isInMonth={addMonths(day, 0) === month}
              todos={inOrder.filter(({ due_date }) => due_date === day)}
            />
          ))}
        </div>
      </div>
      <Column
        label="No date"
        todos={inOrder.filter(({ due_date, done }) => !due_date && !done)}
        drop={{ due_date: null }}
      />
    </div>
  );
}

function Day({ day, isInMonth, todos }: { day: string; isInMonth: boolean; todos: Todo[] }) {
  const { today } = useDesk();
  const look =
    day === today ? "bg-ink font-semibold text-surface" : day < today || !isInMonth ? "text-muted" : "font-medium";
  return (
    <div
      className={`relative flex min-h-18 min-w-0 border-t border-l nth-[7n+1]:border-l-0 md:min-h-24 ${isInMonth ? "" : "bg-wash/50"}`}
    >
      <span
        aria-hidden
        className={`pointer-events-none absolute top-1 left-1 grid size-5 place-items-center rounded-full text-xs tabular-nums ${look}`}
      >
        {Number(day.slice(-2))}
      </span>
      {(day >= today || todos.length > 0) && (
        <Pile
          label={formatDay(day, { dateStyle: "full" })}
          todos={todos}
          Entry={Chip}
          drop={day < today ? undefined : { due_date: day }}
          className="min-w-0 flex-1 p-0.5 pt-7 md:px-1"
        />
      )}
    </div>
  );
}
