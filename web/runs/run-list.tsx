import { Footprints } from "lucide-react";
import type { Input } from "../api/client.ts";
import { useList } from "../api/operations.ts";
import { Avatar } from "../ui/avatar.tsx";
import { Badge, type Tone } from "../ui/badge.tsx";
import { Facts, List, Row, ShowMore } from "../ui/list.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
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

export const RunStatus = ({ run: { status } }: { run: Run }) => <Badge tone={TONES[status]}>{inWords(status)}</Badge>;

export const RunFacts = ({ run }: { run: Run }) => (
  <Facts>
    <span>
      {run.agent} for {run.member}
    </span>
    <span>{inWords(run.trigger)}</span>
    {run.input_tokens > 0 && <span>{tokensOf(run)}</span>}
    {run.cost_usd > 0 && <span>{dollars(run.cost_usd)}</span>}
    <Time at={run.created_at} />
  </Facts>
);

/** The latest runs, of all or of those that fit the filter. */
export function RunList({ filter }: { filter: Input<"GET /runs"> }) {
  const list = useList("GET /runs", filter, {
    changedBy: ["run"],
    rows: (page) => page.runs,
    next: (page) => page.more && { before: page.runs.at(-1)?.seq },
  });
  const empty = (
    <Empty icon={Footprints} title="No runs">
      Each time a hosted agent answers a message or works on a task, its steps are kept here.
    </Empty>
  );
  return (
    <Loaded query={list} empty={empty}>
      {(runs) => (
        <div>
          <List>
            {runs.map((run) => (
              <Row
                key={run.id}
                to={`/runs/${run.id}`}
                lead={<Avatar name={run.agent} />}
                title={run.error ?? (run.text || "No answer yet")}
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
