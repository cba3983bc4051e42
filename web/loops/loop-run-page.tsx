import { Link } from "@tanstack/react-router";
import { Copy, Square } from "lucide-react";
import { useState } from "react";
import { useRead, write } from "../api/operations.ts";
import { dollars } from "../runs/figures.ts";
import { Badge } from "../ui/badge.tsx";
import { Button, ButtonLink } from "../ui/button.tsx";
import { CodeBlock, copyText } from "../ui/code-block.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { Headline } from "../ui/headline.tsx";
import { List } from "../ui/list.tsx";
import { Markdown } from "../ui/markdown.tsx";
import { Notice } from "../ui/notice.tsx";
import { Page, Section } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { toast } from "../ui/toast.tsx";
import { ScoreChart } from "./score-chart.tsx";
import { LoopStatus, type Round, scoreInWords } from "./words.tsx";

export default function LoopRunPage({ id }: { id: string }) {
  const read = useRead("GET /loop-runs/:id", { id }, { changedBy: ["run"] });
  const { name = "Loop", loop_id = "", run_id = id, ended_at } = read.data ?? {};
  const actions = read.data && (
    <>
      <ButtonLink to={`/runs/${run_id}`}>Trace</ButtonLink>
      {ended_at === null && (
        <Button icon={Square} action={() => write("POST /runs/:id/stop", { id: run_id })}>
          Stop
        </Button>
      )}
    </>
  );
  return (
    <Page title={name} parent={{ label: "the loop", to: `/runs/loops/${loop_id}` }} actions={actions}>
      <Loaded query={read}>
        {({ best, rounds, ...run }) => (
          <>
            <div className="space-y-4">
              <Headline
                of={{
                  Status: <LoopStatus run={run} />,
                  "Best score": scoreInWords(run.best_score),
                  Rounds: `${run.iterations} of ${run.max_iterations}`,
                  Budget: `${dollars(run.charged_usd)} of ${dollars(run.budget_usd)}`,
                }}
              />
              {run.error && <Notice tone={run.status === "failed" ? "bad" : "plain"}>{run.error}</Notice>}
              {run.status === "waiting" && (
                <Notice tone="warn" action={<ButtonLink to="/">Needs you</ButtonLink>}>
                  The scoring tool waits for a person's decision.
                </Notice>
              )}
              {(rounds.length > 0 || ended_at === null) && (
                <ScoreChart
                  rounds={rounds}
                  columns={ended_at === null ? run.max_iterations : rounds.length}
                  best={run.best_round}
                  target={run.target_score}
                />
              )}
            </div>
            {best !== null && <Best text={best} />}
            {rounds.length > 0 && (
              <Section title="Rounds">
                <List>
                  {rounds.map((round) => (
                    <RoundRow
                      key={round.number}
                      runId={run_id}
                      round={round}
                      isBest={round.number === run.best_round}
                    />
                  ))}
                </List>
              </Section>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}

const Best = ({ text }: { text: string }) => (
  <Section
    title="Best candidate"
    aside={
      <Button
        look="quiet"
        icon={Copy}
        label="Copy the best candidate"
        action={() => copyText(text).then(() => toast("Copied."))}
      />
    }
  >
    <div className="card p-4">
      <Markdown>{text}</Markdown>
    </div>
  </Section>
);

function RoundRow({ runId, round, isBest }: { runId: string; round: Round; isBest: boolean }) {
  const { number } = round;
  const [isOpen, setIsOpen] = useState(false);
  const whole = useRead("GET /loop-runs/:id", { id: runId, round: number }, { isFixed: true, enabled: isOpen });
  const { candidate, remarks } = whole.data?.rounds[number - 1] ?? round;
  return (
    <li>
      <Disclosure
        onToggle={({ currentTarget }) => setIsOpen(currentTarget.open)}
        summary={
          <>
            <span className="shrink-0 font-medium">Round {number}</span>
            <span className="min-w-0 flex-1 truncate text-[13px] text-muted">{round.remarks}</span>
            {isBest && <Badge tone="good">Best</Badge>}
            <span className="font-medium tabular-nums">{scoreInWords(round.score)}</span>
          </>
        }
      >
        <div className="space-y-3 px-4 pb-4">
          {candidate && <CodeBlock label={`Candidate ${number}`}>{candidate}</CodeBlock>}
          <p className="whitespace-pre-wrap text-muted wrap-anywhere">{remarks}</p>
          <Link to={`/runs/${round.agent_run_id}`} className="link text-[13px]">
            The agent's run
          </Link>
        </div>
      </Disclosure>
    </li>
  );
}
