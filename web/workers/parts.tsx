import { Clapperboard, FileText } from "lucide-react";
import { type Capability, capabilityOf, type JobOperation } from "../../src/kernel/worker-jobs/catalogue.ts";
import type { Output } from "../api/client.ts";
import { Badge, type Tone } from "../ui/badge.tsx";
import { Facts } from "../ui/list.tsx";
import { Time } from "../ui/time.tsx";
import { inWords } from "../ui/words.ts";

export type Job = Output<"GET /agent-jobs">["jobs"][number];

export const STATUS_TONES: Record<Job["status"], Tone> = {
  queued: "plain",
  claimed: "warn",
  running: "warn",
  retrying: "warn",
  completed: "good",
  failed: "bad",
  dead_letter: "bad",
  cancelled: "plain",
};

export const JobStatus = ({ status }: Pick<Job, "status">) => (
  <Badge tone={STATUS_TONES[status]}>{inWords(status)}</Badge>
);

/** `office.extract_text` as "Extract text". */
export const verbOf = (operation: JobOperation) => inWords(operation.replace(/^\w+\./, ""));

export function CapabilityIcon({ capability }: { capability: Capability }) {
  const Icon = { office: FileText, media: Clapperboard }[capability];
  return <Icon className="text-muted" />;
}

export const JobIcon = ({ job }: { job: Job }) => <CapabilityIcon capability={capabilityOf(job.operation)} />;

export function JobFacts({ job }: { job: Job }) {
  const { operation, format, start_seconds = 0, end_seconds, at_seconds, width } = job;
  return (
    <Facts>
      <span>
        {verbOf(operation)} to {format.toUpperCase()}
      </span>
      {operation === "media.trim" && (
        <span>{end_seconds === undefined ? `from ${start_seconds} s` : `${start_seconds}–${end_seconds} s`}</span>
      )}
      {at_seconds !== undefined && <span>at {at_seconds} s</span>}
      {width && <span>{width} px</span>}
      <span>for {job.owner}</span>
      <Time at={job.created_at} />
    </Facts>
  );
}
