import { Link } from "@tanstack/react-router";
import { Square } from "lucide-react";
import { useState } from "react";
import { useList, useRead, write } from "../api/operations.ts";
import { dollars, duration } from "../runs/figures.ts";
import { Button } from "../ui/button.tsx";
import { Checkbox } from "../ui/fields.tsx";
import { List, ShowMore } from "../ui/list.tsx";
import { Meter } from "../ui/meter.tsx";
import { Notice } from "../ui/notice.tsx";
import { Page, Section } from "../ui/page.tsx";
import { EmptyRow, Loaded } from "../ui/states.tsx";
import { CaseResults } from "./case-results.tsx";
import { Outcome, percent, type Scorecard } from "./words.tsx";

const isLive = ({ status }: Scorecard) => ["queued", "running", "waiting"].includes(status);

export default function ComparisonPage({ id }: { id: string }) {
  const read = useRead("GET /eval-runs/:id", { id, limit: 1 }, { changedBy: ["run"] });
  const { suite, runs = [] } = read.data ?? {};
  const live = runs.filter(isLive);
  const stop = live.length > 0 && (
    <Button
      icon={Square}
      action={() => Promise.all(live.map((run) => write("POST /runs/:id/stop", { id: run.run_id })))}
    >
      Stop
    </Button>
  );
  return (
    <Page
      title={suite?.name ?? "Eval"}
      parent={{ label: "the suite", to: `/runs/evals/${suite?.id ?? ""}` }}
      actions={stop}
    >
      <Loaded query={read}>
        {() => (
          <>
            <ol
              aria-label="Scorecards, best first"
              className="grid gap-3 md:grid-cols-[repeat(auto-fit,minmax(17rem,1fr))]"
            >
              {runs.map((run) => (
                <Card key={run.run_id} run={run} />
              ))}
            </ol>
            <Results id={id} runs={runs} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Card({ run }: { run: Scorecard }) {
  const figures = {
    "Cases tried": run.done < run.cases && `${run.done} of ${run.cases}`,
    "By vectors alone": run.baseline_pass_rate !== null && percent(run.baseline_pass_rate),
    "Judge's score": run.score?.toFixed(0),
    Cost: run.model && dollars(run.answer_cost_usd),
    "With the judge": run.score !== null && dollars(run.cost_usd),
    "Mean time": run.mean_ms !== null && duration(run.mean_ms),
  };
  return (
    <li className="card min-w-0 space-y-3 p-4">
      <div className="flex items-center justify-between gap-3">
        <Link to={`/runs/${run.run_id}`} title="Open its trace" className="truncate font-medium hover:underline">
          {run.model ?? "This run"}
        </Link>
        <Outcome run={run} />
      </div>
      <div className="text-2xl font-semibold tracking-tight tabular-nums">
        {percent(run.pass_rate)}
        <div className="mt-1.5">
          <Meter share={run.pass_rate} />
        </div>
      </div>
      <dl className="space-y-1 text-[13px]">
        {Object.entries(figures)
          .filter(([, value]) => value)
          .map(([label, value]) => (
            <div key={label} className="flex justify-between">
              <dt className="text-muted">{label}</dt>
              <dd className="tabular-nums">{value}</dd>
            </div>
          ))}
      </dl>
      {run.error && <Notice tone={run.status === "failed" ? "bad" : "plain"}>{run.error}</Notice>}
    </li>
  );
}

function Results({ id, runs }: { id: string; runs: Scorecard[] }) {
  const [isNarrowed, setIsNarrowed] = useState(false);
  const list = useList(
    "GET /eval-runs/:id",
    { id, failed_only: isNarrowed, limit: 50 },
    {
      changedBy: ["run"],
      keepPrevious: true,
      rows: (page) => page.cases,
      next: (page) => page.more && { after: page.cases.at(-1)?.number },
    },
  );
  const filter = (
    <Checkbox checked={isNarrowed} onChange={({ target }) => setIsNarrowed(target.checked)}>
      Failures only
    </Checkbox>
  );
  return (
    <Section title="Cases" aside={filter}>
      <Loaded query={list} empty={<EmptyRow>No case has failed.</EmptyRow>}>
        {(cases) => (
          <List>
            {cases.map((each) => (
              <CaseResults key={each.number} compared={each} runs={runs} />
            ))}
          </List>
        )}
      </Loaded>
      <ShowMore list={list} />
    </Section>
  );
}
