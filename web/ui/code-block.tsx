import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { Button } from "./button.tsx";

export async function copyText(text: string): Promise<void> {
  if (!isSecureContext) throw new Error("A browser copies only over HTTPS. Select the text and copy it yourself.");
  await navigator.clipboard.writeText(text);
}

/** Text to take elsewhere. */
export function CodeBlock({ label, children }: { label: string; children: string }) {
  const [copied, setCopied] = useState<string>();
  async function copy() {
    await copyText(children);
    setCopied(children);
  }
  return (
    <figure aria-label={label} className="flex items-start gap-2 rounded-lg border bg-wash p-1 pl-3">
      <pre className="min-w-0 flex-1 self-center py-1.5 font-mono text-[12.5px] whitespace-pre-wrap wrap-anywhere">
        {children}
      </pre>
      <Button look="quiet" icon={copied === children ? Check : Copy} label={`Copy ${label}`} action={copy} />
    </figure>
  );
}
