import { Download, RotateCw, Square } from "lucide-react";
import type { Output } from "../api/client.ts";
import { useRead, write } from "../api/operations.ts";
import { contentPath, sizeInWords } from "../files/facts.tsx";
import { Button, ButtonAnchor, ButtonLink } from "../ui/button.tsx";
import { List, Row } from "../ui/list.tsx";
import { Notice } from "../ui/notice.tsx";
import { Page, Section } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import { JOBS } from "./index.ts";
import { type Job, JobFacts, JobStatus } from "./parts.tsx";

type Read = Output<"GET /agent-jobs/:id">;

export default function JobPage({ id }: { id: string }) {
  const read = useRead("GET /agent-jobs/:id", { id }, { changedBy: ["agent_job", "worker", "file"] });
  const job = read.data?.job;
  return (
    <Page title={job?.input.filename ?? "Job"} parent={JOBS} actions={job && <Action job={job} />}>
      <Loaded query={read}>
        {(found) => (
          <>
            <Summary {...found} />
            {found.job.output_file_id && <Result {...found} />}
            <Timeline {...found} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Action({ job: { id, status, ended_at } }: { job: Job }) {
  if (status === "completed") return null;
  return ended_at ? (
    <Button icon={RotateCw} action={() => write("POST /agent-jobs/:id/retry", { id })}>
      Retry
    </Button>
  ) : (
    <Button icon={Square} action={() => write("POST /agent-jobs/:id/cancel", { id })}>
      Cancel
    </Button>
  );
}

const Summary = ({ job, warning }: Read) => (
  <div className="space-y-4">
    <div className="flex flex-wrap items-center gap-3">
      <JobStatus status={job.status} />
      <div className="min-w-48 flex-1">
        <JobFacts job={job} />
      </div>
      <ButtonLink to={`/files/${job.input.file_id}`}>Input file</ButtonLink>
    </div>
    {warning && <Notice tone="warn">{warning}</Notice>}
    {job.next_attempt_at && (
      <Notice>
        Attempt {job.attempts + 1} of {job.max_attempts} is due <Time at={job.next_attempt_at} />.
      </Notice>
    )}
    {job.status === "dead_letter" && (
      <Notice tone="bad">All {job.max_attempts} attempts broke off. Mend the worker, then retry.</Notice>
    )}
  </div>
);

const Result = ({ output }: Read) => (
  <Section title="Result">
    {output ? (
      <List>
        <Row to={`/files/${output.file_id}`} title={output.filename} detail={sizeInWords(output.size)}>
          <span className="relative">
            <ButtonAnchor icon={Download} href={`${contentPath({ id: output.file_id })}?download`} download>
              Download
            </ButtonAnchor>
          </span>
        </Row>
      </List>
    ) : (
      <Notice>The file has been deleted.</Notice>
    )}
  </Section>
);

const Timeline = ({ timeline }: Read) => (
  <Section title="Timeline">
    <List>
      {timeline.map(({ status, at, by, reason }, place) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: steps have no id, and are only added at the end
        <li key={place} className="px-4 py-3 text-[13px] text-muted">
          <div className="flex items-center gap-3">
            <JobStatus status={status} />
            <span className="min-w-0 flex-1 truncate">{by}</span>
            <Time at={at} asClock />
          </div>
          {reason && <p className="mt-2 whitespace-pre-wrap text-ink wrap-anywhere">{reason}</p>}
        </li>
      ))}
    </List>
  </Section>
);
