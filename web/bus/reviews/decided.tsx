import type { Output } from "../../api/client.ts";
import { Time } from "../../ui/time.tsx";

type Decision = Output<"GET /plans/:id">["plan"]["decision"];

const SAID: Record<string, string> = {
  approve: "Approved",
  reject: "Rejected",
  changes: "Changes requested",
  pause: "Paused",
  resume: "Resumed",
  undo: "Reopened",
};

/** Who decided what, when, and on which version. */
export const Decided = ({ decision }: { decision: Decision }) =>
  decision && (
    <p className="min-w-0 text-[13px] whitespace-pre-line text-muted">
      {SAID[decision.decision]} by {decision.decided_by} <Time at={decision.decided_at} />
      {decision.version > 1 && `, at version ${decision.version}`}
      {decision.note && `: “${decision.note}”`}
    </p>
  );
