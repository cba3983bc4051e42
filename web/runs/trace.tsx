import { Link } from "@tanstack/react-router";
import { Bot, Cog, RotateCw, ShieldCheck, Sparkles, Wrench } from "lucide-react";
import type { Output } from "../api/client.ts";
import { Badge, type Tone } from "../ui/badge.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { Facts, List } from "../ui/list.tsx";
import { dollars, duration, tokensOf } from "./figures.ts";

type Step = Output<"GET /runs/:id">["trace"][number];

const ICONS = { model: Sparkles, tool: Wrench, retry: RotateCw, guardrails: ShieldCheck, work: Cog, run: Bot };
const STATES: Partial<Record<Step["state"], [Tone, string]>> = {
  pending: ["plain", "Next"],
  started: ["warn", "Calling"],
  waiting: ["warn", "Waits for a person"],
  error: ["bad", "Failed"],
  skipped: ["plain", "Not called"],
  unknown: ["warn", "Outcome unknown"],
};

export const Trace = ({ steps }: { steps: Step[] }) => (
  <List>
    {steps.map((step) => (
      <li key={step.number}>
        <Disclosure open={step.state === "error"} summary={<StepSummary step={step} />}>
          <div className="space-y-3 px-4 pb-4 md:pl-11">
            {step.kind === "run" && step.input && (
              <Link to={`/runs/${step.input}`} className="link">
                Open its run
              </Link>
            )}
            {step.kind !== "run" && step.input && <Text label="Arguments" text={step.input} />}
            {step.output && <Text label={step.kind === "tool" ? "Result" : "Text"} text={step.output} />}
            {!step.input && !step.output && (
              <p className="text-[13px] text-muted">
                {step.kind === "tool"
                  ? "This call holds something secret or personal, so it is not shown."
                  : "It wrote no text that is shown here."}
              </p>
            )}
          </div>
        </Disclosure>
      </li>
    ))}
  </List>
);

function StepSummary({ step }: { step: Step }) {
  const { kind, name, state, ms, cost_usd } = step;
  const Icon = ICONS[kind];
  const [tone, label] = STATES[state] ?? [];
  return (
    <>
      <Icon className="text-muted" />
      <span className="flex min-w-0 flex-1 flex-wrap items-baseline justify-between gap-x-3">
        <span className={`truncate font-medium ${kind === "tool" ? "font-mono text-[13px]" : ""}`}>
          {kind === "retry" ? "Model call" : name}
        </span>
        <Facts>
          {step.input_tokens > 0 && <span>{tokensOf(step)}</span>}
          {cost_usd > 0 && <span>{dollars(cost_usd)}</span>}
          {ms > 0 && <span>{duration(ms)}</span>}
        </Facts>
      </span>
      {label && <Badge tone={tone}>{label}</Badge>}
    </>
  );
}

const Text = ({ label, text }: { label: string; text: string }) => (
  <div>
    <p className="mb-1 text-xs font-medium text-muted">{label}</p>
    <CodeBlock label={label}>{text}</CodeBlock>
  </div>
);
