import { Bot } from "lucide-react";
import { useMe } from "../../api/session.ts";
import { Page } from "../../ui/page.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { PauseAll } from "../oversight/pausing.tsx";
import { AddAgent } from "./add-agent.tsx";
import { AgentCards } from "./agent-cards.tsx";
import { useAgents, useRoster } from "./roster.ts";

const none = (
  <Empty icon={Bot} title="No agents yet">
    An administrator adds one here, and gets its key with settings that are ready to paste into its client.
  </Empty>
);

export default function AgentsPage() {
  const query = { ...useRoster(), data: useAgents() };
  return (
    <Page
      title="Agents"
      actions={
        useMe().is_admin && (
          <>
            <PauseAll />
            <AddAgent />
          </>
        )
      }
    >
      <Loaded query={query} empty={none}>
        {(agents) => <AgentCards agents={agents} />}
      </Loaded>
    </Page>
  );
}
