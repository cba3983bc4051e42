import { Activity, Layers, MessagesSquare, SearchX, Workflow } from "lucide-react";
import { useAddress } from "../../ui/address.ts";
import { Select } from "../../ui/fields.tsx";
import { ShowMore } from "../../ui/list.tsx";
import { Page, Section } from "../../ui/page.tsx";
import { Segments } from "../../ui/segments.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { dayOf } from "../../ui/time.tsx";
import { useMemberNames } from "../members/roster.ts";
import { Events, useActivity } from "./events.tsx";

const AREAS = [
  { id: "all", label: "All", icon: Activity },
  { id: "bus", label: "Bus", icon: MessagesSquare },
  { id: "items", label: "Items", icon: Layers },
  { id: "tools", label: "Tool runs", icon: Workflow },
] as const;

const nothingYet = (
  <Empty icon={Activity} title="Nothing has happened yet">
    Messages, tasks, decisions, changes to items and tool runs are listed here as they happen.
  </Empty>
);

const nothingLately = (
  <Empty icon={SearchX} title="Nothing lately">
    Of items and tool runs, members see their own, and administrators see all.
  </Empty>
);

export default function ActivityPage() {
  const [search, choose] = useAddress<"area" | "actor">();
  const { id } = AREAS.find((each) => each.id === search.area) ?? AREAS[0];
  const area = id === "all" ? undefined : id;
  const actor = typeof search.actor === "string" ? search.actor : undefined;
  const list = useActivity({ area, actor });
  const members = useMemberNames();
  return (
    <Page title="Activity">
      <div className="mb-4 flex justify-between gap-2 max-md:flex-col">
        <Segments label="Area" options={AREAS} value={id} onChange={(chosen) => choose({ area: chosen })} />
        <Select
          label="Done by"
          hideLabel
          value={actor ?? ""}
          options={[["", "By anyone"], ...members]}
          onChange={({ target }) => choose({ actor: target.value || undefined })}
        />
      </div>
      <Loaded query={list} empty={area || actor || list.hasNextPage ? nothingLately : nothingYet}>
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
