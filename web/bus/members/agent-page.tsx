import { Navigate, useNavigate } from "@tanstack/react-router";
import { SearchX } from "lucide-react";
import { refreshAll } from "../../api/cache.ts";
import { call } from "../../api/client.ts";
import { useRead } from "../../api/operations.ts";
import { useMe } from "../../api/session.ts";
import type { Agent } from "../../feature.ts";
import { all } from "../../features.ts";
import { Confirm } from "../../ui/dialog.tsx";
import { Facts } from "../../ui/list.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Page, Panel } from "../../ui/page.tsx";
import { Each } from "../../ui/part.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { toast } from "../../ui/toast.tsx";
import { NewMessage } from "../mail/new-message.tsx";
import { PauseOne } from "../oversight/pausing.tsx";
import { AGENT_TYPES } from "./agent-types.ts";
import { MemberAvatar, PresenceLine } from "./presence.tsx";
import { type Member, useMember, useRoster } from "./roster.ts";

const nobody = (
  <Empty icon={SearchX} title="No such agent">
    Nobody here has that name.
  </Empty>
);

/** A link to a member need not know which kind they are. */
const ToPerson = ({ name }: { name: string }) => <Navigate to={`/people/${name}`} replace />;

export default function AgentPage({ name }: { name: string }) {
  const { is_admin } = useMe();
  const member = useMember(name);
  const roster = useRoster();
  if (member?.type === "person") return <ToPerson name={name} />;
  return (
    <Page
      title={name}
      parent={{ label: "Agents", to: "/agents" }}
      actions={
        member && (
          <>
            {is_admin && <PauseOne agent={member} />}
            <NewMessage to={name} />
          </>
        )
      }
    >
      {member && <Summary member={member} />}
      {is_admin ? <Management name={name} /> : <Loaded query={roster}>{() => !member && nobody}</Loaded>}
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
      if (!agent) return nobody;
      if (agent.type === "person") return <ToPerson name={name} />;
      if (agent.revoked_at)
        return <Notice>{name} was revoked. Add an agent of this name to bring it back, with its mail.</Notice>;
      return <Panels agent={agent} />;
    }}
  </Loaded>
);

function Panels({ agent }: { agent: Agent }) {
  const navigate = useNavigate();
  const { name } = agent;
  async function revoke() {
    await call("POST /members/:name/revoke", { name });
    // Before the refresh, in which these panels would ask after an agent that is gone.
    await navigate({ to: "/agents" });
    toast(`${name} was revoked.`);
    await refreshAll();
  }
  return (
    <>
      <Each of={all("agentPanels")} props={{ agent }} />
      <Panel title="Revoke" about="Ends its keys, connections and wake-ups at once. Its messages stay.">
        <Confirm verb="Revoke" what={name} action={revoke}>
          {name} loses access at once. You can add the name again later, and it then gets new credentials.
        </Confirm>
      </Panel>
    </>
  );
}
