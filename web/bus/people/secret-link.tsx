import { Link2 } from "lucide-react";
import type { PropsWithChildren } from "react";
import { CodeBlock } from "../../ui/code-block.tsx";
import { Notice } from "../../ui/notice.tsx";

const LOOPBACK = ["127.0.0.1", "localhost", "[::1]"];

/** A link that lets its holder in. Its children say what it does. */
export const SecretLink = ({ url, children }: PropsWithChildren<{ url: string }>) => (
  <div className="space-y-3">
    <Notice tone="warn" icon={Link2}>
      Copy this link now: it cannot be shown again. {children}
    </Notice>
    <CodeBlock label="the link">{url}</CodeBlock>
    {LOOPBACK.includes(new URL(url).hostname) && (
      <p className="text-[13px] text-muted">
        It opens only on the server's own machine. For other machines, expose the server and set PUBLIC_URL.
      </p>
    )}
  </div>
);
