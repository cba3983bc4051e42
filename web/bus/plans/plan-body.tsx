import { Link } from "@tanstack/react-router";
import { Pause, Play } from "lucide-react";
import { lazy, useState } from "react";
import { write } from "../../api/operations.ts";
import { MemberName } from "../../ui/avatar.tsx";
import { Button } from "../../ui/button.tsx";
import { Facts } from "../../ui/list.tsx";
import { Markdown } from "../../ui/markdown.tsx";
import { Part } from "../../ui/part.tsx";
import { toast } from "../../ui/toast.tsx";
import { Choices } from "../reviews/choices.tsx";
import { Decided } from "../reviews/decided.tsx";
import { StatusIcon } from "../tasks/status.tsx";
import type { Plan, Step } from "./plan.tsx";

// Dialogs would add much to the first page's script, and nothing else there needs one.
const PlanEditor = lazy(() => import("./plan-editor.tsx"));

export const PlanBody = ({ plan }: { plan: Plan }) => (
  <>
    <Markdown>{plan.summary}</Markdown>
    <ol className="divide-y rounded-lg border">
      {plan.tasks.map((step, index) => (
        <StepLine key={step.code} step={step} position={index + 1} />
      ))}
    </ol>
    {plan.status === "pending" ? <Approval plan={plan} /> : <Hold plan={plan} />}
  </>
);

function StepLine({ step, position }: { step: Step; position: number }) {
  const { id, code, title, status, assignee, estimate, depends_on, waiting_on } = step;
  return (
    <li className="flex items-start gap-2.5 px-3 py-2">
      <span className="grid h-5 w-4 shrink-0 place-items-center text-xs text-muted tabular-nums">
        {status ? <StatusIcon status={status} /> : position}
      </span>
      <div className="min-w-0 flex-1 items-baseline justify-between gap-4 @xl:flex">
        <div className="min-w-0">
          {id ? (
            <Link to={`/tasks/${code}`} className="hover:underline">
              {title}
            </Link>
          ) : (
            title
          )}
        </div>
        <div className="shrink-0 @xl:max-w-1/2">
          <Facts>
            {id && <span>{code}</span>}
            {waiting_on.length > 0 && (
              <span>waits on {waiting_on.length > 2 ? `${waiting_on.length} steps` : waiting_on.join(", ")}</span>
            )}
            {!id && depends_on.length > 0 && <span>after {depends_on.join(", ")}</span>}
            {estimate && <span>{estimate}</span>}
            {assignee && <MemberName name={assignee} />}
          </Facts>
        </div>
      </div>
    </li>
  );
}

/** The version that goes with a decision is that of the steps above it. */
function Approval({ plan }: { plan: Plan }) {
  const { id, version, edited_by } = plan;
  const [isEditing, setEditing] = useState(false);
  const approve = () => write("POST /plans/:id/approve", { id, version }).then(() => toast("Plan approved."));
  const reject = (note?: string) =>
    write("POST /plans/:id/reject", { id, version, note }).then(() => toast("Plan rejected."));
  return (
    <>
      {edited_by && (
        <p className="text-[13px] text-muted">
          Version {version}, edited by {edited_by}
        </p>
      )}
      <Choices
        choices={[
          { label: "Approve", decide: approve },
          { label: "Reject", takes_note: true, decide: reject },
        ]}
      >
        <Button onPress={() => setEditing(true)}>Edit</Button>
      </Choices>
      {isEditing && (
        <Part>
          <PlanEditor plan={plan} onClose={() => setEditing(false)} />
        </Part>
      )}
    </>
  );
}

const Hold = ({ plan: { id, status, decision } }: { plan: Plan }) => (
  <div className="flex items-center gap-3">
    {status === "executing" && (
      <Button icon={Pause} action={() => write("POST /plans/:id/pause", { id })}>
        Pause
      </Button>
    )}
    {status === "paused" && (
      <Button icon={Play} look="primary" action={() => write("POST /plans/:id/resume", { id })}>
        Resume
      </Button>
    )}
    <Decided decision={decision} />
  </div>
);
