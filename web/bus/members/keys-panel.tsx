import { Plus } from "lucide-react";
import { useState } from "react";
import { useRead, write } from "../../api/operations.ts";
import type { Agent } from "../../feature.ts";
import { Button } from "../../ui/button.tsx";
import { Panel } from "../../ui/page.tsx";
import { Loaded } from "../../ui/states.tsx";
import { AGENT_TYPES } from "./agent-types.ts";
import { KeyList } from "./key-list.tsx";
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
        {(rows) => <KeyList keys={rows} revoke={(name) => write("POST /keys/:name/revoke", { name })} />}
      </Loaded>
      {token && <NewKey name={agent.name} type={agent.type} token={token} />}
      <Button icon={Plus} action={async () => setToken((await write("POST /keys", { agent: agent.name })).token)}>
        New key
      </Button>
    </Panel>
  );
}
