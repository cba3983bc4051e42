import { KeyRound, Plus } from "lucide-react";
import { useState } from "react";
import { useRead, write } from "../../api/operations.ts";
import type { Agent } from "../../feature.ts";
import { Button } from "../../ui/button.tsx";
import { Confirm } from "../../ui/dialog.tsx";
import { Facts, List, Row } from "../../ui/list.tsx";
import { Panel } from "../../ui/page.tsx";
import { Loaded } from "../../ui/states.tsx";
import { Time } from "../../ui/time.tsx";
import { AGENT_TYPES } from "./agent-types.ts";
import { NewKey } from "./new-key.tsx";

export default function KeysPanel({ agent }: { agent: Agent }) {
  const query = useRead("GET /keys", {});
  const keys = query.data?.keys.filter((key) => key.agent === agent.name);
  const [token, setToken] = useState<string>();
  if (AGENT_TYPES[agent.type].usesOAuth && !keys?.length) return null;

  return (
    <Panel
      title="Keys"
      about="A key is shown once, with settings for the client. To replace one, make another and revoke the old."
    >
      <Loaded query={{ ...query, data: keys }}>
        {(rows) => (
          <List isBare>
            {rows.map(({ name, allow, last_used_at }) => (
              <Row
                key={name}
                lead={<KeyRound className="text-muted" />}
                title={name}
                detail={
                  <Facts>
                    <span>
                      {last_used_at ? (
                        <>
                          Used <Time at={last_used_at} />
                        </>
                      ) : (
                        "Never used"
                      )}
                    </span>
                    {allow.length > 0 && <span>also acts as {allow.join(", ")}</span>}
                  </Facts>
                }
              >
                <Confirm
                  verb="Revoke"
                  what={`the key ${name}`}
                  action={() => write("POST /keys/:name/revoke", { name })}
                >
                  Any client that uses this key stops working at once.
                </Confirm>
              </Row>
            ))}
          </List>
        )}
      </Loaded>
      {token && <NewKey name={agent.name} type={agent.type} token={token} />}
      <Button icon={Plus} action={async () => setToken((await write("POST /keys", { agent: agent.name })).token)}>
        New key
      </Button>
    </Panel>
  );
}
