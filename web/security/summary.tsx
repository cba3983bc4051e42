import { Check, Circle, LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import type { Output } from "../api/client.ts";
import { ButtonLink } from "../ui/button.tsx";
import { Notice } from "../ui/notice.tsx";
import { Time } from "../ui/time.tsx";

type Report = Output<"GET /security/findings">;

const SEVERITIES = [
  ["high", "High", "text-bad"],
  ["medium", "Medium", "text-warn"],
  ["low", "Low", ""],
] as const;

export const isScanning = ({ scan }: Report) => scan?.status === "queued" || scan?.status === "running";

export function Summary({ report, action }: { report: Report; action: ReactNode }) {
  const { scan, scanned_at, open, summary } = report;
  const current = isScanning(report) && scan?.steps.find(({ done }) => !done);
  return (
    <div className="card divide-y">
      <div className="flex flex-wrap items-center justify-between gap-4 p-4 md:p-5">
        <dl className="flex gap-8">
          {SEVERITIES.map(([severity, label, colour]) => (
            <div key={severity}>
              <dt className="text-[13px] text-muted">{label}</dt>
              <dd className={`text-2xl font-semibold tabular-nums ${open[severity] > 0 ? colour : "text-muted"}`}>
                {scanned_at ? open[severity] : "–"}
              </dd>
            </div>
          ))}
        </dl>
        <div className="flex items-center gap-3">
          <p role="status" className="text-[13px] text-muted">
            {isScanning(report)
              ? "Scanning…"
              : scanned_at && (
                  <>
                    Scanned <Time at={scanned_at} />
                  </>
                )}
          </p>
          {action}
        </div>
      </div>
      {summary && (
        <div className="space-y-1 px-4 py-3 md:px-5">
          <p className="text-[13px] text-muted">A model's summary</p>
          <p className="whitespace-pre-wrap wrap-anywhere">{summary.text}</p>
        </div>
      )}
      {scan && (
        <div className="space-y-3 px-4 py-3 md:px-5">
          <ol aria-label="Steps of the scan" className="flex flex-wrap gap-x-5 gap-y-1 text-[13px] text-muted">
            {scan.steps.map((step) => (
              <li key={step.name} className="flex items-center gap-1.5">
                {step.done ? (
                  <Check className="text-good" />
                ) : step === current ? (
                  <LoaderCircle className="motion-safe:animate-spin" />
                ) : (
                  <Circle />
                )}
                {step.name}
                <span className="sr-only">{step.done ? ", checked" : ", not checked"}</span>
              </li>
            ))}
          </ol>
          {scan.error && (
            <Notice tone="bad" action={<ButtonLink to={`/runs/${scan.run_id}`}>See the run</ButtonLink>}>
              The last scan did not finish. {scan.error}
            </Notice>
          )}
        </div>
      )}
    </div>
  );
}
