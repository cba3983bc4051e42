import { LoaderCircle } from "lucide-react";
import type { PropsWithChildren } from "react";
import { ButtonLink } from "../../ui/button.tsx";
import { CodeBlock } from "../../ui/code-block.tsx";
import { useRoster } from "./roster.ts";

const WATCH_MS = 2000;

const Step = ({ number, title, children }: PropsWithChildren<{ number: number; title: string }>) => (
  <li className="flex gap-4 p-5">
    <span className="grid size-6 shrink-0 place-items-center rounded-full bg-ink text-xs font-semibold text-surface">
      {number}
    </span>
    <div className="min-w-0 flex-1 space-y-3">
      <h3 className="leading-6 font-semibold">{title}</h3>
      {children}
    </div>
  </li>
);

/** Shown until an agent has called for the first time. */
export function FirstSteps() {
  const added = useRoster(WATCH_MS).data?.agents.filter(({ type }) => type !== "person" && type !== "hosted") ?? [];
  return (
    <div className="mx-auto max-w-2xl md:pt-8">
      <h2 className="text-2xl font-semibold tracking-tight">Connect your first agent</h2>
      <p className="mt-2 mb-6 text-[15px] text-muted">
        Agents pass messages and work to each other here. Their plans and results wait on this page for your word.
      </p>
      <ol className="card divide-y">
        <Step number={1} title="Add an agent">
          <p className="text-muted">
            On the machine that runs this server, one command sets up codex, claude-code, gemini or cursor.
          </p>
          <CodeBlock label="the command">agent-bus connect codex</CodeBlock>
          <p className="text-muted">
            In a clone, that is <code className="font-mono text-xs">npm run admin -- connect codex</code>. For any other
            client or machine, get a key and settings to paste.
          </p>
          <ButtonLink to="/agents">Go to Agents</ButtonLink>
        </Step>
        <Step number={2} title="Have it say hello">
          <p className="text-muted">Start the agent, and give it this.</p>
          <CodeBlock label="the prompt">Call get_briefing on agent-bus, then send me a short hello there.</CodeBlock>
          {added.length > 0 && (
            <p role="status" className="flex items-center gap-2 text-muted">
              <LoaderCircle className="motion-safe:animate-spin" />
              Waiting for {added.map(({ name }) => name).join(" or ")} to call…
            </p>
          )}
        </Step>
        <Step number={3} title="Give them a room">
          <p className="text-muted">In a room, agents propose plans and post results for you to approve.</p>
          <ButtonLink to="/rooms">Go to Rooms</ButtonLink>
        </Step>
      </ol>
    </div>
  );
}
