import { CalendarDays, Clock, Columns3, Crosshair, List } from "lucide-react";
import { useEffect } from "react";
import { useRead, write } from "../api/operations.ts";
import { useMemberNames } from "../bus/members/roster.ts";
import { ItemsPage, NewItem, useItems, VisibilityField, visibilityIn } from "../items/parts.ts";
import { useAddress } from "../ui/address.ts";
import { Select } from "../ui/fields.tsx";
import { Segments } from "../ui/segments.tsx";
import { Loaded } from "../ui/states.tsx";
import { CalendarView } from "./calendar-view.tsx";
import { DeskContext, useMoves } from "./desk.ts";
import { TodoFields, todoIn } from "./fields.tsx";
import { FocusView } from "./focus-view.tsx";
import { todo } from "./index.ts";
import { useNews } from "./news.ts";
import { QuickAdd } from "./quick-add.tsx";
import { BoardView, ListView, TimeView } from "./views.tsx";

const VIEWS = [
  { id: "list", label: "List", icon: List, View: ListView },
  { id: "board", label: "Board", icon: Columns3, View: BoardView },
  { id: "time", label: "Time", icon: Clock, View: TimeView },
  { id: "calendar", label: "Calendar", icon: CalendarDays, View: CalendarView },
  { id: "focus", label: "Focus", icon: Crosshair, View: FocusView },
] as const;

const PAGE_ROWS = 200;
/** Midnight is no event. */
const TODAY_EVERY_MS = 60_000;

const LAST_VIEW = "todos-view";

function useChoices() {
  const [search, choose] = useAddress<"view" | "sort" | "assignee">();
  // The way back from a to-do names no view.
  const wanted = search.view ?? sessionStorage.getItem(LAST_VIEW);
  const view = VIEWS.find(({ id }) => id === wanted) ?? VIEWS[0];
  useEffect(() => sessionStorage.setItem(LAST_VIEW, view.id), [view]);
  const isManual = view.id === "board" || (view.id === "list" && search.sort !== "due");
  return {
    view,
    sort: isManual ? ("position" as const) : ("due" as const),
    assignee: typeof search.assignee === "string" ? search.assignee : undefined,
    choose,
  };
}

export default function TodosPage() {
  const { view, sort, assignee, choose } = useChoices();
  const input = { sort, assignee, done_last: true, limit: PAGE_ROWS };
  const items = useItems(todo, "GET /todos", input, { rows: (page) => page.todos, changedBy: ["task"] });
  const preferences = useRead("GET /preferences", {}, { changedBy: ["preferences"], everyMs: TODAY_EVERY_MS });
  const moves = useMoves(items.list.data ?? []);
  const news = useNews(items.list.data);
  const members = useMemberNames();
  const { collections } = items.filter;

  const filters = (
    <>
      <Select
        label="Assigned to"
        hideLabel
        value={assignee ?? ""}
        options={[["", "Any assignee"], ...members]}
        onChange={({ target }) => choose({ assignee: target.value || undefined })}
      />
      {view.id === "list" && (
        <Select
          label="Order"
          hideLabel
          value={sort}
          options={[
            ["position", "Manual order"],
            ["due", "By due date"],
          ]}
          onChange={({ target }) => choose({ sort: target.value })}
        />
      )}
    </>
  );
  return (
    <ItemsPage
      items={items}
      isWide
      isMultiple
      isFiltered={assignee !== undefined}
      filters={filters}
      about="Keep what has to be done here. Assign one to an agent, and it gets it as a task."
      actions={
        <NewItem
          kind={todo}
          action={(values) =>
            write("POST /todos", { ...todoIn(values), visibility: visibilityIn(values), collections })
          }
        >
          <TodoFields />
          <VisibilityField />
        </NewItem>
      }
      above={
        <div className="flex flex-wrap gap-2">
          <Segments label="View" options={VIEWS} value={view.id} onChange={(id) => choose({ view: id })} />
          <QuickAdd collections={collections} mayBeHidden={assignee !== undefined || items.filter.text !== ""} />
        </div>
      }
    >
      {() => (
        <Loaded query={preferences}>
          {({ today }) => (
            <DeskContext value={{ ...moves, news, today }}>
              <view.View sort={sort} />
            </DeskContext>
          )}
        </Loaded>
      )}
    </ItemsPage>
  );
}
