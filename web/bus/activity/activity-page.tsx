import { Activity } from "lucide-react";
import { ShowMore } from "../../ui/list.tsx";
import { Page, Section } from "../../ui/page.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { dayOf } from "../../ui/time.tsx";
import { Events, useActivity } from "./events.tsx";

const none = (
  <Empty icon={Activity} title="Nothing has happened yet">
    Messages, tasks, plans and decisions are listed here as they happen.
  </Empty>
);

export default function ActivityPage() {
  const list = useActivity();
  return (
    <Page title="Activity">
      <Loaded query={list} empty={none}>
        {(events) => {
          const days = events.map(({ created_at }) => dayOf(created_at));
          return [...new Set(days)].map((day) => (
            <Section key={day} title={day}>
              <Events events={events.filter((_, index) => days[index] === day)} />
            </Section>
          ));
        }}
      </Loaded>
      <ShowMore list={list} />
    </Page>
  );
}
