import { useNavigate } from "@tanstack/react-router";
import { Pencil, Play } from "lucide-react";
import { refreshAll } from "../api/cache.ts";
import { call } from "../api/client.ts";
import { useRead, write } from "../api/operations.ts";
import { dollars } from "../runs/figures.ts";
import { NoModel } from "../runs/no-model.tsx";
import { Button } from "../ui/button.tsx";
import { Confirm, Dialog } from "../ui/dialog.tsx";
import { Facts, List, Row } from "../ui/list.tsx";
import { Page, Panel, Section } from "../ui/page.tsx";
import { EmptyRow, Loaded } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import { plural } from "../ui/words.ts";
import { LoopForm } from "./loop-form.tsx";
import { type Loop, type LoopRun, LoopStatus, scoreInWords } from "./words.tsx";

export default function LoopPage({ id }: { id: string }) {
  const read = useRead("GET /loops/:id", { id }, { changedBy: ["loop", "run"] });
  const navigate = useNavigate();
  async function remove() {
    await call("DELETE /loops/:id", { id });
    // Before the refresh, in which this page would ask after a loop that is gone.
    await navigate({ to: "/runs/loops" });
    await refreshAll();
  }
  return (
    <Page
      title={read.data?.name ?? "Loop"}
      parent={{ label: "Loops", to: "/runs/loops" }}
      actions={read.data && <Actions loop={read.data} />}
    >
      <NoModel />
      <Loaded query={read}>
        {(loop) => (
          <>
            <Settings loop={loop} />
            <Section title="Runs">
              {loop.runs.length === 0 && <EmptyRow>You have not run this loop yet.</EmptyRow>}
              <List>
                {loop.runs.map((run) => (
                  <RunRow key={run.run_id} run={run} />
                ))}
              </List>
            </Section>
            {loop.can_manage && (
              <Panel title="Delete" about="Stops its runs at once. Those that have ended stay.">
                <Confirm verb="Delete" what={loop.name} action={remove}>
                  Its goal and rubric are lost.
                </Confirm>
              </Panel>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Actions({ loop }: { loop: Loop }) {
  const { id, can_manage, active } = loop;
  const navigate = useNavigate();
  async function start() {
    const { run_id } = await write("POST /loops/:id/runs", { id });
    await navigate({ to: `/runs/loop-runs/${run_id}` });
  }
  return (
    <>
      {can_manage && (
        <Dialog title="Edit loop" trigger={<Button icon={Pencil}>Edit</Button>}>
          {(close) => (
            <LoopForm
              loop={loop}
              onCancel={close}
              save={(settings) => write("PUT /loops/:id", { id, ...settings }).then(close)}
            />
          )}
        </Dialog>
      )}
      <Button look="primary" icon={Play} action={start} isDisabled={!active}>
        Run
      </Button>
    </>
  );
}

const Settings = ({ loop }: { loop: Loop }) => (
  <div className="card space-y-3 p-4">
    <p className="whitespace-pre-wrap wrap-anywhere">{loop.goal}</p>
    {loop.rubric && (
      <p className="whitespace-pre-wrap text-muted wrap-anywhere">
        <span className="font-medium text-ink">Rubric: </span>
        {loop.rubric}
      </p>
    )}
    <Facts>
      {!loop.active && <span>Switched off</span>}
      <span>By {loop.owner}</span>
      <span>
        {loop.agent}, scored by {loop.score_tool ?? loop.judge_model ?? "the judge"}
      </span>
      {loop.target_score !== undefined && <span>Target {loop.target_score}</span>}
      <span>
        Up to {plural(loop.max_iterations, "round")}, {dollars(loop.budget_usd)} and{" "}
        {plural(loop.max_minutes, "minute")}
      </span>
    </Facts>
  </div>
);

const RunRow = ({ run }: { run: LoopRun }) => (
  <Row
    to={`/runs/loop-runs/${run.run_id}`}
    title={run.best_score === null ? "No score" : `Best score ${scoreInWords(run.best_score)}`}
    detail={
      <Facts>
        <span>{plural(run.iterations, "round")}</span>
        <span>{dollars(run.cost_usd)}</span>
        <span>{run.member}</span>
        <Time at={run.created_at} />
      </Facts>
    }
  >
    <LoopStatus run={run} />
  </Row>
);
