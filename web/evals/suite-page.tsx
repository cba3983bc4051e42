import { useNavigate } from "@tanstack/react-router";
import { Pencil, Play } from "lucide-react";
import { refreshAll } from "../api/cache.ts";
import { call } from "../api/client.ts";
import { useRead, write } from "../api/operations.ts";
import { dollars } from "../runs/figures.ts";
import { NoModel, useHostedAgents } from "../runs/no-model.tsx";
import { Button } from "../ui/button.tsx";
import { Confirm, Dialog } from "../ui/dialog.tsx";
import { TextArea } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { Facts, List, Row } from "../ui/list.tsx";
import { Notice } from "../ui/notice.tsx";
import { Page, Panel, Section } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import { plural } from "../ui/words.ts";
import { Cases } from "./cases.tsx";
import { SuiteForm } from "./suite-form.tsx";
import { asksAgent, Outcome, type Scorecard, type Suite, TARGETS } from "./words.tsx";

export default function SuitePage({ id }: { id: string }) {
  const read = useRead("GET /evals/:id", { id }, { changedBy: ["eval", "run.started", "run.ended"] });
  const navigate = useNavigate();
  async function remove() {
    await call("DELETE /evals/:id", { id });
    // Before the refresh, in which this page would ask after a suite that is gone.
    await navigate({ to: "/runs/evals" });
    await refreshAll();
  }
  return (
    <Page
      title={read.data?.name ?? "Eval suite"}
      parent={{ label: "Evals", to: "/runs/evals" }}
      actions={read.data && <Actions suite={read.data} />}
    >
      <Loaded query={read}>
        {(suite) => (
          <>
            {asksAgent(suite.target) && <NoModel />}
            <About suite={suite} />
            {suite.runs.length > 0 && (
              <Section title="Runs">
                <List>
                  {suite.runs.map((run) => (
                    <RunRow key={run.run_id} run={run} />
                  ))}
                </List>
              </Section>
            )}
            <Cases suite={suite} />
            <Panel title="Delete" about="Stops its runs at once. Those that have ended stay.">
              <Confirm verb="Delete" what={suite.name} action={remove}>
                Its cases are lost.
              </Confirm>
            </Panel>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Actions({ suite }: { suite: Suite }) {
  const run = (
    <Button look="primary" icon={Play} isDisabled={suite.case_count === 0}>
      Run
    </Button>
  );
  return (
    <>
      <Dialog title="Edit suite" trigger={<Button icon={Pencil}>Edit</Button>}>
        {(close) => (
          <SuiteForm
            suite={suite}
            onCancel={close}
            save={(settings) => write("PUT /evals/:id", { id: suite.id, ...settings }).then(close)}
          />
        )}
      </Dialog>
      <Dialog title={`Run ${plural(suite.case_count, "case")}`} trigger={run}>
        {(close) => <RunForm suite={suite} onCancel={close} />}
      </Dialog>
    </>
  );
}

function RunForm({ suite: { id, target, dry_run }, onCancel }: { suite: Suite; onCancel(): void }) {
  const navigate = useNavigate();
  const usual = useHostedAgents().data?.model ?? undefined;
  async function start({ text }: Values) {
    const models = text("models").split(/[\s,]+/);
    const { run_id } = await write("POST /evals/:id/runs", { id, models: models.filter(Boolean) });
    await navigate({ to: `/runs/eval-runs/${run_id}` });
  }
  return (
    <Form submit="Start" action={start} onCancel={onCancel}>
      {asksAgent(target) && (
        <TextArea
          label="Models"
          name="models"
          placeholder={usual}
          hint="Up to six to compare, one on each line."
          autoFocus
        />
      )}
      <Notice tone={dry_run ? "plain" : "warn"}>
        {dry_run
          ? "This is a dry run, and changes nothing."
          : "This is no dry run: tools are really called, with your rights."}
      </Notice>
    </Form>
  );
}

const About = ({
  suite: { description, target, agent, collections, rubric, judge_model, dry_run },
}: {
  suite: Suite;
}) => (
  <div className="card space-y-3 p-4">
    {description && <p className="wrap-anywhere">{description}</p>}
    {rubric && (
      <p className="whitespace-pre-wrap text-muted wrap-anywhere">
        <span className="font-medium text-ink">Rubric: </span>
        {rubric}
      </p>
    )}
    <Facts>
      <span>{agent ?? TARGETS[target].label}</span>
      {collections.length > 0 && <span>Grounded in {plural(collections.length, "collection")}</span>}
      {judge_model && <span>Judged by {judge_model}</span>}
      <span>{dry_run ? "Dry run" : "Calls tools for real"}</span>
    </Facts>
  </div>
);

const RunRow = ({ run }: { run: Scorecard }) => (
  <Row
    to={`/runs/eval-runs/${run.run_id}`}
    title={run.model ?? "Run"}
    detail={
      <Facts>
        {run.cost_usd > 0 && <span>{dollars(run.cost_usd)}</span>}
        <Time at={run.created_at} />
      </Facts>
    }
  >
    <Outcome run={run} />
  </Row>
);
