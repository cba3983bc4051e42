import { CalendarClock, Waypoints } from "lucide-react";
import type { ReactNode } from "react";
import type { Input, Output } from "../api/client.ts";
import { useList } from "../api/operations.ts";
import { useMe } from "../api/session.ts";
import { Badge } from "../ui/badge.tsx";
import { ButtonLink } from "../ui/button.tsx";
import { List, Row, ShowMore } from "../ui/list.tsx";
import { Section } from "../ui/page.tsx";
import { EmptyRow, Loaded } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import { FiringStatus, kindOf } from "./parts.tsx";

export function AutomationList({ filter, empty }: { filter?: Input<"GET /automations">; empty: ReactNode }) {
  const list = useList(
    "GET /automations",
    { ...filter, limit: 50 },
    {
      changedBy: ["automation", "firing"],
      rows: (page) => page.automations,
      next: (page) => page.more && { before: page.automations.at(-1)?.seq },
    },
  );
  return (
    <Loaded query={list} empty={empty}>
      {(automations) => (
        <div>
          <List>
            {automations.map((automation) => (
              <AutomationRow key={automation.id} automation={automation} />
            ))}
          </List>
          <ShowMore list={list} />
        </div>
      )}
    </Loaded>
  );
}

function AutomationRow({ automation }: { automation: Output<"GET /automations">["automations"][number] }) {
  const { id, name, owner, state, when, does, last_status, last_fired_at } = automation;
  const Icon = kindOf(automation.trigger_type)?.icon ?? Waypoints;
  const whose = owner === useMe().name ? "" : `, as ${owner}`;
  return (
    <Row
      to={`/automations/${id}`}
      lead={<Icon className="text-muted" />}
      title={name}
      detail={`${when}: ${does}${whose}`}
    >
      {last_fired_at && (
        <span className="max-sm:hidden">
          <Time at={last_fired_at} />
        </span>
      )}
      {state === "paused" && <Badge tone="bad">Paused</Badge>}
      {state === "off" && <Badge>Off</Badge>}
      {state === "on" && last_status && <FiringStatus status={last_status} />}
    </Row>
  );
}

/** For a hosted agent's page. */
export const AgentAutomations = ({ agent }: { agent: string }) => (
  <Section
    title="Schedules and other automations"
    aside={
      <ButtonLink icon={CalendarClock} to={`/automations/new/schedule?agent=${agent}`}>
        Add a schedule
      </ButtonLink>
    }
  >
    <AutomationList filter={{ agent }} empty={<EmptyRow>Nothing sets {agent} to work by itself.</EmptyRow>} />
  </Section>
);
