import { KeyRound } from "lucide-react";
import { useSession } from "../../api/session.ts";
import { CodeBlock } from "../../ui/code-block.tsx";
import { Notice } from "../../ui/notice.tsx";
import { settingsFor } from "./agent-types.ts";
import type { Member } from "./roster.ts";

export function NewKey({ type, token }: { type: Member["type"]; token: string }) {
  const { public_url } = useSession();
  const { place, text } = settingsFor(type);
  return (
    <div className="space-y-3">
      <Notice tone="warn" icon={KeyRound}>
        Copy this key now. Only its hash is stored, so it cannot be shown again.
      </Notice>
      <CodeBlock label="the key">{token}</CodeBlock>
      <p className="pt-1">{place}</p>
      <CodeBlock label="the client settings">{text(`${public_url}/mcp`, `Bearer ${token}`)}</CodeBlock>
    </div>
  );
}
