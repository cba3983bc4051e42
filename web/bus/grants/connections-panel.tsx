import { useMutation } from "@tanstack/react-query";
import { Cable } from "lucide-react";
import type { Output } from "../../api/client.ts";
import { write } from "../../api/operations.ts";
import type { Agent } from "../../feature.ts";
import { Confirm } from "../../ui/dialog.tsx";
import { Select } from "../../ui/fields.tsx";
import { Facts, List, Row } from "../../ui/list.tsx";
import { Panel } from "../../ui/page.tsx";
import { Loaded } from "../../ui/states.tsx";
import { Time } from "../../ui/time.tsx";
import { toastError } from "../../ui/toast.tsx";
import { useGrants, useOAuthAgents, useSetup } from "./reads.ts";

export default function ConnectionsPanel({ agent: { name: agent, type } }: { agent: Agent }) {
  const oauthAgents = useOAuthAgents();
  if (oauthAgents.length === 0 || type === "hosted") return null;
  const others = oauthAgents.filter((name) => name !== agent);
  return (
    <Panel title="Connections" about="The OAuth clients that may act as this agent.">
      {oauthAgents.includes(agent) && <Grants agent={agent} />}
      {others.length > 0 && <Via agent={agent} others={others} />}
    </Panel>
  );
}

const Grants = ({ agent }: { agent: string }) => (
  <Loaded query={useGrants(agent)}>
    {({ grants }) =>
      grants.length === 0 ? (
        <p className="text-muted">No client is connected yet.</p>
      ) : (
        <List isBare>
          {grants.map((grant) => (
            <Grant key={grant.id} {...grant} />
          ))}
        </List>
      )
    }
  </Loaded>
);

// The host comes first: a client chooses its own name, and may choose another's.
const Grant = ({ id, redirect_host, client_name, suspended, created_at }: Output<"GET /grants">["grants"][number]) => (
  <Row
    lead={<Cable className="text-muted" />}
    title={redirect_host}
    detail={
      <Facts>
        {suspended && <span className="text-warn">Suspended: {suspended}</span>}
        <span>
          connected <Time at={created_at} />
        </span>
        {client_name && <span>calls itself “{client_name}”</span>}
      </Facts>
    }
  >
    <Confirm
      verb="Revoke"
      what={`the connection from ${redirect_host}`}
      action={() => write("POST /grants/:id/revoke", { id })}
    >
      That client loses access at once, and needs a new pairing code to come back.
    </Confirm>
  </Row>
);

function Via({ agent, others }: { agent: string; others: string[] }) {
  const { data } = useSetup(agent);
  const { mutate, isPending, variables } = useMutation({
    mutationFn: (via: string) => write("PUT /members/:agent/via", { agent, via }),
    onError: toastError,
  });
  return (
    <Select
      label="Also reached via"
      hint="For a platform that has one connection for several agents. That connection names this one with as_agent."
      options={[["", "No other agent"], ...others]}
      value={isPending ? variables : (data?.via ?? "")}
      onChange={({ target }) => mutate(target.value)}
    />
  );
}
