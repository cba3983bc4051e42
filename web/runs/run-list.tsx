import { Cog, Footprints } from "lucide-react";
import type { Input } from "../api/client.ts";
import { useList } from "../api/operations.ts";
import { registered } from "../features.ts";
import { Avatar, SERVER } from "../ui/avatar.tsx";
import { Badge, type Tone } from "../ui/badge.tsx";
import { excerptOf } from "../ui/excerpt.ts";
import { Facts, List, Row, ShowMore } from "../ui/list.tsx";
import { Empty, EmptyRow, Loaded } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import { inWords } from "../ui/words.ts";
import { dollars, tokensOf } from "./figures.ts";
import type { Run } from "./use-run.ts";

export const TONES: Record<Run["status"], Tone> = {
  queued: "plain",
  running: "warn",
  waiting: "warn",
  done: "good",
  failed: "bad",
  stopped: "plain",
};

export const RunStatus = ({ run: { status } }: { run: Pick<Run, "status"> }) => (
  <Badge tone={TONES[status]}>{inWords(status)}</Badge>
);

export function RunAvatar({ run: { agent, trigger } }: { run: Run }) {
  if (agent !== SERVER) return <Avatar name={agent} />;
  const Icon = registered("runResults", trigger)?.icon ?? Cog;
  return (
    <span className="grid size-8 shrink-0 place-items-center rounded-lg bg-wash text-muted">
      <Icon />
    </span>
  );
}

export const RunFacts = ({ run }: { run: Run }) => (
  <Facts>
    <span>
      {run.agent === SERVER ? inWords(run.trigger) : run.agent} for {run.member}
    </span>
    {run.agent !== SERVER && <span>{inWords(run.trigger)}</span>}
    {run.input_tokens > 0 && <span>{tokensOf(run)}</span>}
    {run.cost_usd > 0 && <span>{dollars(run.cost_usd)}</span>}
    <Time at={run.created_at} />
  </Facts>
);

/** The latest runs, of all or of those that fit the filter. */
export function RunList({ filter, whenEmpty }: { filter: Input<"GET /runs">; whenEmpty?: string }) {
  const list = useList("GET /runs", filter, {
    changedBy: ["run"],
    rows: (page) => page.runs,
    next: (page) => page.more && { before: page.runs.at(-1)?.seq },
  });
  const empty = (
    <Empty icon={Footprints} title={filter.status ? "No such runs" : "No runs yet"}>
      Each time a hosted agent answers a message or works on a task, its steps are kept here.
    </Empty>
  );
  return (
    <Loaded query={list} empty={whenEmpty ? <EmptyRow>{whenEmpty}</EmptyRow> : empty}>
      {(runs) => (
        <div>
          <List>
            {runs.map((run) => (
              <Row
                key={run.id}
                to={`/runs/${run.id}`}
                lead={<RunAvatar run={run} />}
                title={
                  run.error ?? (excerptOf(run.text ?? "") || (run.agent === SERVER ? "Under way" : "No answer yet"))
                }
                detail={<RunFacts run={run} />}
              >
                <RunStatus run={run} />
              </Row>
            ))}
          </List>
          <ShowMore list={list} />
        </div>
      )}
    </Loaded>
  );
}
