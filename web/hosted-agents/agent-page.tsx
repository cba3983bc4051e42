import { useNavigate } from "@tanstack/react-router";
import { refreshAll } from "../api/cache.ts";
import { call } from "../api/client.ts";
import { useRead } from "../api/operations.ts";
import { AgentAutomations } from "../automations/automation-list.tsx";
import { NewMessage } from "../bus/mail/new-message.tsx";
import { ChatLink } from "../chats/ways-in.tsx";
import { NoModel } from "../runs/no-model.tsx";
import { RunList } from "../runs/run-list.tsx";
import { Confirm } from "../ui/dialog.tsx";
import { Page, Panel, Section } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { AgentForm, type HostedAgent } from "./agent-form.tsx";

export default function HostedAgentPage({ name }: { name: string }) {
  const read = useRead("GET /hosted-agents/:name", { name }, { changedBy: ["member", "collection"] });
  return (
    <Page
      title={name}
      parent={{ label: "Hosted agents", to: "/hosted-agents" }}
      actions={
        read.data && (
          <>
            <ChatLink with={{ agent: name }} />
            <NewMessage to={name} />
          </>
        )
      }
    >
      <NoModel />
      <Loaded query={read}>
        {(agent) => (
          <>
            <Panel
              title="Behaviour"
              about={`Only ${agent.owner ? `its owner (${agent.owner}) or ` : ""}an administrator can change this. It applies from the next run.`}
            >
              {agent.can_manage ? <AgentForm key={name} agent={agent} /> : <Settings agent={agent} />}
            </Panel>
            <AgentAutomations agent={name} />
            <Section title="Runs">
              <RunList filter={{ agent: name, limit: 10 }} whenEmpty="It has not run yet." />
            </Section>
            {agent.can_manage && <Removal name={name} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}

const Settings = ({ agent: { description, instructions, tools, collections } }: { agent: HostedAgent }) => (
  <dl className="space-y-3">
    {Object.entries({
      Description: description,
      Instructions: instructions,
      Tools: tools?.join(", ") ?? "All",
      Collections: collections.map(({ name }) => name).join(", "),
    }).map(([label, value]) => (
      <div key={label}>
        <dt className="text-[13px] font-medium">{label}</dt>
        <dd className="whitespace-pre-wrap text-muted wrap-anywhere">{value || "None"}</dd>
      </div>
    ))}
  </dl>
);

function Removal({ name }: { name: string }) {
  const navigate = useNavigate();
  async function remove() {
    await call("DELETE /hosted-agents/:name", { name });
    // Before the refresh, in which this page would ask after an agent that is gone.
    await navigate({ to: "/hosted-agents" });
    await refreshAll();
  }
  return (
    <Panel title="Remove" about="Stops its runs at once. Its messages stay.">
      <Confirm verb="Remove" what={name} action={remove}>
        Its instructions are lost, and only an administrator can use the name again.
      </Confirm>
    </Panel>
  );
}
