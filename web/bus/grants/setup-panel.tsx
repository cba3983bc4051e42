import { CircleCheck, Ticket } from "lucide-react";
import { useState } from "react";
import type { Output } from "../../api/client.ts";
import { write } from "../../api/operations.ts";
import type { Agent } from "../../feature.ts";
import { Button } from "../../ui/button.tsx";
import { CodeBlock } from "../../ui/code-block.tsx";
import { Markdown } from "../../ui/markdown.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Panel } from "../../ui/page.tsx";
import { Time } from "../../ui/time.tsx";
import { useGrants, useSetup } from "./reads.ts";

export default function SetupPanel({ agent: { name: agent, type } }: { agent: Agent }) {
  const { data } = useSetup(agent, type !== "hosted");
  if (!data?.steps.length) return null;
  return (
    <Panel
      title="Set-up"
      about="What to do on the vendor's site. Its servers must be able to reach this address over HTTPS."
    >
      <CodeBlock label="the MCP URL">{data.mcp_url}</CodeBlock>
      <Markdown>{data.steps.map((step, index) => `${index + 1}. ${step}`).join("\n")}</Markdown>
      {data.connects === "oauth" && <Pairing agent={agent} />}
    </Panel>
  );
}

function Pairing({ agent }: { agent: string }) {
  const grants = useGrants(agent).data?.grants.map(({ id }) => id) ?? [];
  const [pairing, setPairing] = useState<Output<"POST /pairing-codes"> & { grantsBefore: string[] }>();
  const isConnected = pairing && grants.some((id) => !pairing.grantsBefore.includes(id));
  const makeCode = async () => setPairing({ ...(await write("POST /pairing-codes", { agent })), grantsBefore: grants });
  return (
    <>
      {isConnected && (
        <Notice tone="good" icon={CircleCheck}>
          Connected.
        </Notice>
      )}
      {pairing && !isConnected && (
        <div className="space-y-1.5 [&_pre]:text-xl [&_pre]:font-semibold [&_pre]:tracking-widest">
          <CodeBlock label="the pairing code">{pairing.code}</CodeBlock>
          <p className="text-xs text-muted">
            It works once, until <Time at={pairing.expires_at} asClock />.
          </p>
        </div>
      )}
      <Button look={pairing ? "plain" : "primary"} icon={Ticket} action={makeCode}>
        New pairing code
      </Button>
    </>
  );
}
