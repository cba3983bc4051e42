import { Check, GitBranch, ImageOff, X } from "lucide-react";
import { type PropsWithChildren, useState } from "react";
import type { Card } from "#bus/results";
import { Badge } from "../../ui/badge.tsx";
import { ExternalLink } from "../../ui/external-link.tsx";
import { Facts } from "../../ui/list.tsx";
import { Markdown } from "../../ui/markdown.tsx";
import { Scroller } from "../../ui/page.tsx";
import { inWords, plural } from "../../ui/words.ts";

type PayloadOf<Kind> = Extract<Card, { kind: Kind }>["payload"];

export function Payload({ result }: { result: { kind: Card["kind"]; payload: object } }) {
  // The server checked the payload against its kind when it was posted.
  const card = result as Card;
  return (
    <div className="space-y-2 rounded-lg border p-3 empty:hidden">
      {card.kind === "pr" && <PullRequest {...card.payload} />}
      {card.kind === "tests" && <TestRun {...card.payload} />}
      {card.kind === "file" && <File {...card.payload} />}
      {card.kind === "screenshot" && <Screenshot {...card.payload} />}
      {card.kind === "text" && <Markdown>{card.payload.body}</Markdown>}
    </div>
  );
}

const Line = ({ children }: PropsWithChildren) => (
  <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5 text-[13px] empty:hidden">{children}</div>
);

const Listing = ({ label, children }: PropsWithChildren<{ label: string }>) => (
  <Scroller label={label} className="max-h-56 overflow-y-auto rounded-md bg-wash p-2.5">
    <pre className="font-mono text-xs leading-relaxed whitespace-pre-wrap">{children}</pre>
  </Scroller>
);

function PullRequest(pr: PayloadOf<"pr">) {
  const { url, repo, number, state, branch, base, additions, deletions, files, checksPassed, checksTotal } = pr;
  const fileCount = Array.isArray(files) ? files.length : files;
  const allPassed = checksPassed === checksTotal;
  return (
    <>
      <Line>
        <span className="min-w-0 font-medium">
          <ExternalLink href={url}>{repo && number !== undefined ? `${repo}#${number}` : url}</ExternalLink>
        </span>
        {state && <Badge>{inWords(state)}</Badge>}
        {branch && (
          <span className="flex min-w-0 items-center gap-1 font-mono text-xs text-muted wrap-anywhere">
            <GitBranch className="size-3.5" />
            {branch}
            {base && ` → ${base}`}
          </span>
        )}
        {additions !== undefined && <span className="text-good">+{additions}</span>}
        {deletions !== undefined && <span className="text-bad">−{deletions}</span>}
        {fileCount !== undefined && <span className="text-muted">{plural(fileCount, "file")}</span>}
        {checksPassed !== undefined && checksTotal !== undefined && (
          <Badge tone={allPassed ? "good" : "bad"} icon={allPassed ? Check : X}>
            {checksPassed} of {plural(checksTotal, "check")}
          </Badge>
        )}
      </Line>
      {Array.isArray(files) && files.length > 0 && <Listing label="Changed files">{files.join("\n")}</Listing>}
    </>
  );
}

function TestRun({ passed, failed, skipped = 0, runner, duration, failures = [], note }: PayloadOf<"tests">) {
  const lines = failures.map((each) =>
    typeof each === "string" ? each : [each.name, each.message].filter(Boolean).join("\n  "),
  );
  const shares = Object.entries({ "bg-green": passed, "bg-red": failed, "bg-edge": skipped });
  return (
    <>
      <div className="flex h-1.5 gap-0.5 overflow-clip rounded-full">
        {shares.map(
          ([colour, count]) =>
            count > 0 && <span key={colour} className={`min-w-1 ${colour}`} style={{ flex: count }} />,
        )}
      </div>
      <Facts>
        <span className="text-good">{passed} passed</span>
        <span className={failed > 0 ? "text-bad" : ""}>{failed} failed</span>
        {skipped > 0 && <span>{skipped} skipped</span>}
        {runner && <span>{runner}</span>}
        {duration !== undefined && <span>took {duration}</span>}
      </Facts>
      {lines.length > 0 && (
        <div className="mt-2">
          <Listing label="Failures">{lines.join("\n")}</Listing>
        </div>
      )}
      {note && <Markdown>{note}</Markdown>}
    </>
  );
}

const bytes = new Intl.NumberFormat("en", { notation: "compact", style: "unit", unit: "byte", unitDisplay: "narrow" });

const File = ({ name, url, size, type, preview }: PayloadOf<"file">) => (
  <>
    <Line>
      <span className="min-w-0 font-medium">
        <ExternalLink href={url}>{name}</ExternalLink>
      </span>
      <Facts>
        {type && <span>{type}</span>}
        {/* English calls a thousand million bytes "1BB". */}
        {size !== undefined && <span>{typeof size === "number" ? bytes.format(size).replace("BB", "GB") : size}</span>}
      </Facts>
    </Line>
    {preview && <Listing label="Preview">{preview}</Listing>}
  </>
);

function Screenshot({ url, name, caption }: PayloadOf<"screenshot">) {
  const [hasFailed, setFailed] = useState(false);
  return (
    <figure className="space-y-2">
      {hasFailed ? (
        <p className="flex items-center gap-2 text-[13px] text-muted">
          <ImageOff />
          <span className="min-w-0">
            The image did not load: <ExternalLink href={url} />
          </span>
        </p>
      ) : (
        <ExternalLink href={url}>
          <img src={url} alt={name ?? "Screenshot"} onError={() => setFailed(true)} className="max-h-96 rounded-md" />
        </ExternalLink>
      )}
      {caption && <figcaption className="text-[13px] text-muted">{caption}</figcaption>}
    </figure>
  );
}
