import { Cog } from "lucide-react";
import { useState } from "react";
import { useList } from "../api/operations.ts";
import { TabbedPage } from "../automations/parts.tsx";
import { Select } from "../ui/fields.tsx";
import { List, Row, ShowMore } from "../ui/list.tsx";
import { Section } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { inWords } from "../ui/words.ts";
import { JOBS } from "./index.ts";
import { NewJob } from "./new-job.tsx";
import { type Job, JobFacts, JobIcon, JobStatus, STATUS_TONES } from "./parts.tsx";
import { Workers } from "./workers.tsx";

const STATUSES = [
  ["", "All jobs"],
  ...Object.keys(STATUS_TONES).map((each) => [each, inWords(each)] as const),
] as const;

export default function JobsPage() {
  return (
    <TabbedPage tab={JOBS.to} actions={<NewJob />}>
      <Workers />
      <Jobs />
    </TabbedPage>
  );
}

function Jobs() {
  const [status, setStatus] = useState<Job["status"] | "">("");
  const list = useList(
    "GET /agent-jobs",
    { status: status || undefined },
    {
      changedBy: ["agent_job"],
      rows: (page) => page.jobs,
      next: (page) => page.more && { before: page.jobs.at(-1)?.seq },
    },
  );
  const filter = (
    <Select
      label="Status"
      hideLabel
      options={STATUSES}
      value={status}
      onChange={({ target }) => setStatus(target.value as typeof status)}
    />
  );
  const empty = (
    <Empty icon={Cog} title={status ? "No such jobs" : "No jobs yet"}>
      A job makes a new file from one of yours: a PDF of a document, its text, or a part of a video.
    </Empty>
  );
  return (
    <Section title="Jobs" aside={filter}>
      <Loaded query={list} empty={empty}>
        {(jobs) => (
          <List>
            {jobs.map((job) => (
              <Row
                key={job.id}
                to={`${JOBS.to}/${job.id}`}
                lead={<JobIcon job={job} />}
                title={job.input.filename}
                detail={<JobFacts job={job} />}
              >
                <JobStatus status={job.status} />
              </Row>
            ))}
          </List>
        )}
      </Loaded>
      <ShowMore list={list} />
    </Section>
  );
}
