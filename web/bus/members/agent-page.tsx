import { SearchX } from "lucide-react";
import { useRead, write } from "../../api/operations.ts";
import { useMe } from "../../api/session.ts";
import type { Agent } from "../../feature.ts";
import { all } from "../../features.ts";
import { Confirm } from "../../ui/dialog.tsx";
import { Each } from "../../ui/each.tsx";
import { Facts } from "../../ui/list.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Page, Panel } from "../../ui/page.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { NewMessage } from "../mail/new-message.tsx";
import { PauseOne } from "../oversight/pausing.tsx";
import { AGENT_TYPES } from "./agent-types.ts";
import { MemberAvatar, PresenceLine } from "./presence.tsx";
import { type Member, useMember } from "./roster.ts";

export default function AgentPage({ name }: { name: string }) {
  const { is_admin, name: me } = useMe();
  const member = useMember(name);
  return (
    <Page
      title={name}
      parent={{ label: "Agents", to: "/agents" }}
      actions={
        member &&
        name !== me && (
          <>
            {is_admin && member.type !== "person" && <PauseOne agent={member} />}
            <NewMessage to={name} />
          </>
        )
      }
    >
      {member && <Summary member={member} />}
      {is_admin && <Management name={name} />}
    </Page>
  );
}

const Summary = ({ member: { name, type, status_text } }: { member: Member }) => (
  <div className="flex items-center gap-4">
    <MemberAvatar name={name} size="large" />
    <div className="min-w-0">
      <p className="text-base font-semibold">{AGENT_TYPES[type].label}</p>
      <Facts>
        <PresenceLine name={name} />
        {status_text && <span>{status_text}</span>}
      </Facts>
    </div>
  </div>
);

const Management = ({ name }: { name: string }) => (
  <Loaded query={useRead("GET /members", {})}>
    {({ members }) => {
      const agent = members.find((member) => member.name === name);
      if (!agent)
        return (
          <Empty icon={SearchX} title="No such agent">
            Nobody has that name.
          </Empty>
        );
      if (agent.revoked_at)
        return <Notice>{name} was revoked. Add an agent of this name to bring it back, with its mail.</Notice>;
      return agent.type !== "person" && <Panels agent={agent} />;
    }}
  </Loaded>
);

const Panels = ({ agent }: { agent: Agent }) => (
  <>
    <Each of={all("agentPanels")} props={{ agent }} />
    <Panel title="Revoke" about="Ends its keys, connections and wake-ups at once. Its messages stay.">
      <Confirm verb="Revoke" what={agent.name} action={() => write("POST /members/:name/revoke", { name: agent.name })}>
        {agent.name} loses access at once. You can add the name again later, and it then gets new credentials.
      </Confirm>
    </Panel>
  </>
);
