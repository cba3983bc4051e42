import { Link2, Trash2 } from "lucide-react";
import type { Output } from "../../api/client.ts";
import { useRead, write } from "../../api/operations.ts";
import { Button } from "../../ui/button.tsx";
import { Facts, List, Row } from "../../ui/list.tsx";
import { Section } from "../../ui/page.tsx";
import { EmptyRow, Loaded } from "../../ui/states.tsx";
import { Time } from "../../ui/time.tsx";

type Invite = Output<"GET /invites">["invites"][number];

const ENDED = { off: "Turned off", expired: "Expired", used_up: "Used up" };

export function Invites() {
  const query = useRead("GET /invites", {}, { changedBy: ["invite", "member"], everyMs: 60_000 });
  return (
    <Section title="Invites">
      <Loaded
        query={{ ...query, data: query.data?.invites }}
        empty={<EmptyRow>None yet. An invite is a link at which someone picks a name and a password.</EmptyRow>}
      >
        {(invites) => (
          <List>
            {invites.map((invite) => (
              <InviteRow key={invite.id} invite={invite} />
            ))}
          </List>
        )}
      </Loaded>
    </Section>
  );
}

function InviteRow({ invite: { id, label, status, uses, max_uses, expires_at, created_by } }: { invite: Invite }) {
  const title = label || `Invite from ${created_by}`;
  const enabled = status === "off";
  const verb = enabled ? "Turn on" : "Turn off";
  return (
    <Row
      lead={<Link2 className={status === "ok" ? "text-good" : "text-muted"} />}
      title={title}
      detail={
        <Facts>
          <span>
            {status !== "ok" ? (
              ENDED[status]
            ) : expires_at ? (
              <>
                Expires <Time at={expires_at} />
              </>
            ) : (
              "Never expires"
            )}
          </span>
          <span>{max_uses === null ? uses : `${uses} of ${max_uses}`} joined</span>
        </Facts>
      }
    >
      {(status === "ok" || status === "off") && (
        <Button label={`${verb} ${title}`} action={() => write("PUT /invites/:id", { id, enabled })}>
          {verb}
        </Button>
      )}
      {status !== "ok" && (
        <Button
          look="quiet"
          icon={Trash2}
          label={`Delete ${title}`}
          action={() => write("DELETE /invites/:id", { id })}
        />
      )}
    </Row>
  );
}
