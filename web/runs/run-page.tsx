import { Square } from "lucide-react";
import { useRead, write } from "../api/operations.ts";
import { registered } from "../features.ts";
import { SERVER } from "../ui/avatar.tsx";
import { Badge } from "../ui/badge.tsx";
import { Button, ButtonLink } from "../ui/button.tsx";
import { Markdown } from "../ui/markdown.tsx";
import { Notice } from "../ui/notice.tsx";
import { Page, Section } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { RunAvatar, RunFacts, RunList, RunStatus } from "./run-list.tsx";
import { Trace } from "./trace.tsx";
import { type Run, useRun } from "./use-run.ts";

export default function RunPage({ id }: { id: string }) {
  const read = useRead("GET /runs/:id", { id }, { changedBy: ["run"] });
  const live = useRun(id)?.run;
  const stop = read.data?.run.ended_at === null && (
    <Button icon={Square} action={() => write("POST /runs/:id/stop", { id })}>
      Stop
    </Button>
  );
  return (
    <Page title="Run" parent={{ label: "Runs", to: "/runs" }} actions={stop}>
      <Loaded query={read}>
        {({ run, trace }) => (
          <>
            <Outcome run={run.ended_at === null ? (live ?? run) : run} />
            {run.agent === SERVER && run.ended_at === null && (
              <Section title="Agents at work">
                <RunList filter={{ subject: id, live: true }} whenEmpty="None at the moment." />
              </Section>
            )}
            {trace.length > 0 && (
              <Section title="Steps">
                <Trace steps={trace} />
              </Section>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Belonging({ run: { id, trigger, parent_id } }: { run: Run }) {
  if (parent_id) return <ButtonLink to={`/runs/${parent_id}`}>Whole run</ButtonLink>;
  const results = registered("runResults", trigger);
  return results && <ButtonLink to={results.to(id)}>Results</ButtonLink>;
}

const Outcome = ({ run }: { run: Run }) => (
  <div className="space-y-4">
    <div className="flex flex-wrap items-center gap-3">
      <RunAvatar run={run} />
      <div className="min-w-48 flex-1">
        <div className="flex gap-1.5">
          <RunStatus run={run} />
          {!run.trusted && <Badge tone="warn">From outside</Badge>}
        </div>
        <RunFacts run={run} />
      </div>
      <Belonging run={run} />
      {run.message_id && <ButtonLink to={`/messages/${run.message_id}`}>Conversation</ButtonLink>}
      {run.task_id && <ButtonLink to={`/tasks/${run.task_id}`}>Task</ButtonLink>}
    </div>
    {run.error && <Notice tone={run.status === "failed" ? "bad" : "plain"}>{run.error}</Notice>}
    {run.review_id && (
      <Notice tone="warn" action={<ButtonLink to="/">Needs you</ButtonLink>}>
        A call waits for a person's decision.
      </Notice>
    )}
    {run.text && (
      <section aria-label="Answer" className="card p-4">
        <Markdown>{run.text}</Markdown>
      </section>
    )}
  </div>
);
