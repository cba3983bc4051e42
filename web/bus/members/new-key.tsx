import { KeyRound } from "lucide-react";
import { useSession } from "../../api/session.ts";
import { CodeBlock } from "../../ui/code-block.tsx";
import { Notice } from "../../ui/notice.tsx";
import { AGENT_TYPES, settingsFor } from "./agent-types.ts";
import type { Member } from "./roster.ts";

export function NewKey({ name, type, token }: Pick<Member, "name" | "type"> & { token: string }) {
  const { public_url } = useSession();
  const { place, text } = settingsFor(type);
  return (
    <div className="space-y-3">
      <Notice tone="warn" icon={KeyRound}>
        Copy this key now. Only its hash is stored, so it cannot be shown again.
      </Notice>
      <CodeBlock label="the key">{token}</CodeBlock>
      {AGENT_TYPES[type].connects && (
        <>
          <p className="pt-1">On the agent's machine, one command sets its client up.</p>
          <CodeBlock label="the connect command">
            {`AGENT_BUS_KEY=${token} agent-bus connect ${name} --type ${type} --url ${public_url}`}
          </CodeBlock>
        </>
      )}
      <p className="pt-1">
        {AGENT_TYPES[type].connects && "Or do it by hand, without hooks. "}
        {place}
      </p>
      <CodeBlock label="the client settings">{text(`${public_url}/mcp`, `Bearer ${token}`)}</CodeBlock>
    </div>
  );
}
