import { Link } from "@tanstack/react-router";
import type { Output } from "../api/client.ts";
import { write } from "../api/operations.ts";
import { Badge } from "../ui/badge.tsx";
import { Button, ButtonLink } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { TextArea } from "../ui/fields.tsx";
import { Form } from "../ui/form.tsx";
import { Time } from "../ui/time.tsx";
import { inWords } from "../ui/words.ts";

type Finding = Output<"GET /security/findings">["findings"][number];

const TONES = { high: "bad", medium: "warn", low: "plain" } as const;

export function FindingRow({ finding }: { finding: Finding }) {
  const { key, severity, status, title, detail, remedy, page, note, decided_by, feature_request_id } = finding;
  return (
    <li className="flex gap-x-6 gap-y-3 p-4 max-md:flex-col">
      <div className="min-w-0 flex-1 space-y-1 text-[13px] wrap-anywhere">
        <h2 className="text-sm font-medium">
          <span className="mr-2">
            <Badge tone={status === "fixed" ? "plain" : TONES[severity]}>{inWords(severity)}</Badge>
          </span>
          {title}
        </h2>
        <p className="text-muted">{detail}</p>
        {status !== "fixed" && (
          <p>
            {remedy}{" "}
            {page && (
              <Link to={page} className="link whitespace-nowrap" aria-label={`Go there: ${title}`}>
                Go there
              </Link>
            )}
          </p>
        )}
        <p className="text-xs text-muted">
          {status === "open" ? "Found" : inWords(status)} {decided_by && `by ${decided_by} `}
          <Time at={status === "open" ? finding.found_at : finding.changed_at} />
          {note && `: ${note}`}
        </p>
      </div>
      <div className="flex shrink-0 items-start gap-2">
        {feature_request_id && <ButtonLink to={`/feature-requests/${feature_request_id}`}>See the idea</ButtonLink>}
        {status === "open" && <Decisions finding={finding} />}
        {decided_by && (
          <Button label={`Reopen: ${title}`} action={() => write("POST /security/findings/reopen", { key })}>
            Reopen
          </Button>
        )}
      </div>
    </li>
  );
}

const Decisions = ({ finding: { key, title } }: { finding: Finding }) => (
  <>
    <Dialog title="Put it on the features board?" trigger={<Button label={`Promote: ${title}`}>Promote</Button>}>
      {(close) => (
        <Form
          submit="Promote"
          onCancel={close}
          action={() => write("POST /security/findings/promote", { key }).then(close)}
        >
          <p className="font-medium">{title}</p>
          <p className="text-muted">
            It becomes an idea that every member can read. If it is then approved for GitHub, so can everyone who can
            read that repository's issues.
          </p>
        </Form>
      )}
    </Dialog>
    <Dialog title="Accept this risk?" trigger={<Button label={`Dismiss: ${title}`}>Dismiss</Button>}>
      {(close) => (
        <Form
          submit="Dismiss"
          onCancel={close}
          action={({ text }) => write("POST /security/findings/dismiss", { key, note: text("note") }).then(close)}
        >
          <p className="font-medium">{title}</p>
          <TextArea
            label="Why"
            name="note"
            hint="Later scans leave it dismissed, unless it becomes more severe."
            maxLength={4000}
            autoFocus
          />
        </Form>
      )}
    </Dialog>
  </>
);
