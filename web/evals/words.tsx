import type { Output } from "../api/client.ts";
import { RunStatus } from "../runs/run-list.tsx";
import { Badge } from "../ui/badge.tsx";

export type Suite = Output<"GET /evals/:id">;
export type Case = Suite["cases"][number];
export type Assertion = Case["assertions"][number];
export type Scorecard = Suite["runs"][number];
export type Target = Suite["target"];

export const TARGETS: Record<Target, { label: string; input: string }> = {
  chat: { label: "The assistant", input: "What the assistant is asked." },
  agent: { label: "A hosted agent", input: "What the agent is asked." },
  rag: { label: "Document search", input: "The query." },
  tool: { label: "A tool", input: 'The call, such as {"tool": "list_todos", "input": {}}.' },
};

export const asksAgent = (target: Target) => target === "chat" || target === "agent";

/** Only a clean sheet is 100%. */
export const percent = (share: number) => `${Math.min(Math.round(share * 100), share < 1 ? 99 : 100)}%`;

export function Outcome({ run }: { run: Scorecard }) {
  if (run.status !== "done") return <RunStatus run={run} />;
  return (
    <Badge tone={run.passed === run.cases ? "good" : "bad"}>
      {run.passed} of {run.cases} passed
    </Badge>
  );
}
