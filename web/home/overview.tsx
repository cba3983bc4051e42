import { type PropsWithChildren, use } from "react";
import type { Output } from "../api/client.ts";
import { useRead } from "../api/operations.ts";
import { Events, useActivity } from "../bus/activity/events.tsx";
import { Describe } from "../chats/ways-in.tsx";
import { ButtonLink } from "../ui/button.tsx";
import { ShowMore } from "../ui/list.tsx";
import { HiddenAt } from "../ui/navigation.tsx";
import { Section } from "../ui/page.tsx";
import { EmptyRow, Loaded } from "../ui/states.tsx";
import { useHomeWidgets, WidgetBoard } from "../widgets/board.tsx";
import { DayChart } from "../widgets/charts.tsx";
import { ACTIVITY_EVERY_MS } from "../widgets/definition.ts";
import { NewWidget } from "../widgets/new-widget.tsx";
import { OpenTodos } from "./open-todos.tsx";
import { QuickActions } from "./quick-actions.tsx";
import { Tiles } from "./tiles.tsx";
import { Waiting } from "./waiting.tsx";

const EVENTS_SHOWN = 7;

const More = ({ to, children }: PropsWithChildren<{ to: string }>) => (
  <ButtonLink look="quiet" to={to}>
    {children}
  </ButtonLink>
);

function Trend({ home: { trend, time_zone, incomplete } }: { home: Output<"GET /home"> }) {
  const label = `Activity in the last ${trend.length} days`;
  const note = incomplete ? "Still counting" : time_zone.replaceAll("_", " ");
  return (
    <Section title={label} aside={<span className="text-xs text-muted">{note}</span>}>
      <div className="card p-4">
        <DayChart label={label} points={trend.map(({ day, events }) => ({ label: day, value: events }))} />
      </div>
    </Section>
  );
}

const RecentActivity = () => (
  <Section title="Recent activity" aside={<More to="/activity">All activity</More>}>
    <Loaded query={useActivity()} empty={<EmptyRow>Nothing has happened lately.</EmptyRow>}>
      {(events) => <Events events={events} limit={EVENTS_SHOWN} isUndated />}
    </Loaded>
  </Section>
);

function Widgets() {
  const list = useHomeWidgets();
  const actions = (
    <span className="flex gap-2">
      <More to="/home/widgets">All widgets</More>
      <Describe noun="widget" />
      <NewWidget />
    </span>
  );
  const none = <EmptyRow>Keep a number, a list or a chart here, from your to-dos, files, tables or activity.</EmptyRow>;
  return (
    <Section title="Widgets" aside={actions}>
      <Loaded query={list} empty={none}>
        {(widgets) => <WidgetBoard widgets={widgets} />}
      </Loaded>
      <ShowMore list={list} />
    </Section>
  );
}

export function Overview() {
  const changedBy = ["todo", "artifact", "file", "preferences"];
  const read = useRead("GET /home", {}, { changedBy, everyMs: ACTIVITY_EVERY_MS });
  const hiddenAt = use(HiddenAt);
  return (
    <>
      <QuickActions />
      <Waiting />
      <Loaded query={read}>
        {(home) => (
          <>
            <Tiles home={home} />
            <Trend home={home} />
            <div className="grid gap-x-6 gap-y-8 lg:auto-cols-fr lg:grid-flow-col">
              {!hiddenAt("/todos") && (
                <Section title="Open to-dos" aside={<More to="/todos">All to-dos</More>}>
                  <OpenTodos todos={home.next_todos} today={home.today} />
                </Section>
              )}
              {!hiddenAt("/activity") && <RecentActivity />}
            </div>
            <Widgets />
          </>
        )}
      </Loaded>
    </>
  );
}
