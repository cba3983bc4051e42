import { Link } from "@tanstack/react-router";
import { CircleCheck, CircleDashed, CircleX } from "lucide-react";
import type { Output } from "../api/client.ts";
import { dollars, duration } from "../runs/figures.ts";
import { Disclosure } from "../ui/disclosure.tsx";
import { Facts } from "../ui/list.tsx";
import type { Scorecard } from "./words.tsx";

type Compared = Output<"GET /eval-runs/:id">["cases"][number];
type Result = Compared["results"][number];

const TEXT = "whitespace-pre-wrap wrap-anywhere";

function Mark({ model, result }: { model: string | null; result: Result | undefined }) {
  const [Icon, colour, word] = !result
    ? [CircleDashed, "text-muted", "not tried"]
    : result.passed
      ? [CircleCheck, "text-good", "passed"]
      : [CircleX, "text-bad", "failed"];
  const label = `${model ?? "It"} ${word}`;
  return (
    <span role="img" aria-label={label} title={label} className={colour}>
      <Icon />
    </span>
  );
}

/** A mark for each model, in the order of the scorecards. It opens to their answers, side by side. */
export const CaseResults = ({ compared, runs }: { compared: Compared; runs: Scorecard[] }) => (
  <li>
    <Disclosure
      summary={
        <>
          <span className="min-w-5 text-[13px] text-muted tabular-nums">{compared.number}</span>
          <span className="min-w-0 flex-1 truncate font-medium">{compared.name || compared.input}</span>
          <span className="flex gap-1">
            {runs.map(({ run_id, model }) => (
              <Mark key={run_id} model={model} result={compared.results.find((result) => result.run_id === run_id)} />
            ))}
          </span>
        </>
      }
    >
      <div className="space-y-3 px-4 pb-4 text-[13px]">
        <Said label="Input" text={compared.input} />
        <Said label="Reference" text={compared.expected} />
        <div className="grid gap-3 md:grid-cols-[repeat(auto-fit,minmax(16rem,1fr))]">
          {compared.results.map((result) => (
            <Answer key={result.run_id} result={result} />
          ))}
        </div>
      </div>
    </Disclosure>
  </li>
);

const Said = ({ label, text }: { label: string; text: string | undefined }) =>
  text && (
    <p className={`text-muted ${TEXT}`}>
      <span className="font-medium text-ink">{label}: </span>
      {text}
    </p>
  );

function Answer({ result }: { result: Result }) {
  const { model, output, error, failures, reason, score, calls, cost_usd, ms, agent_run_id } = result;
  const called = calls.map(({ name, state }) => name + ({ skipped: " (not made)", error: " (failed)" }[state] ?? ""));
  return (
    <div className="min-w-0 space-y-2 rounded-lg border p-3">
      <div className="flex items-center gap-2 font-medium">
        <Mark model={model} result={result} />
        <span className="truncate">{model ?? "Output"}</span>
      </div>
      {output && <p className={`rounded-md bg-wash p-2 ${TEXT}`}>{output}</p>}
      {[...new Set(error ? [error] : failures)].map((problem) => (
        <p key={problem} className={`text-bad ${TEXT}`}>
          {problem}
        </p>
      ))}
      <Said label={score === null ? "Judge" : `Judge, ${score}`} text={reason} />
      <Said label="Tools" text={called.join(", ")} />
      <Facts>
        {cost_usd > 0 && <span>{dollars(cost_usd)}</span>}
        <span>{duration(ms)}</span>
        {agent_run_id && (
          <span>
            <Link to={`/runs/${agent_run_id}`} className="link">
              Trace
            </Link>
          </span>
        )}
      </Facts>
    </div>
  );
}
