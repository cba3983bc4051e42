import { Link } from "@tanstack/react-router";
import { Check, Circle, CircleAlert, ListChecks, LoaderCircle, type LucideIcon, Minus } from "lucide-react";
import { useState } from "react";
import { ProgressBar } from "react-aria-components";
import type { Output } from "../api/client.ts";
import { useList, useRead, write } from "../api/operations.ts";
import { useMe } from "../api/session.ts";
import { SubjectCard } from "../bus/reviews/subject-card.tsx";
import { MemberName } from "../ui/avatar.tsx";
import { Badge, type Tone } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { ShowMore } from "../ui/list.tsx";
import { Meter } from "../ui/meter.tsx";
import { Notice } from "../ui/notice.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import { inWords } from "../ui/words.ts";
import { ItemLink } from "./parts.tsx";

type Brief = Output<"GET /knowledge-passes">["briefs"][number];
type Checked = Output<"GET /change-brief">["sources"][number];

const TONES: Record<Brief["status"], Tone> = { running: "warn", done: "good", failed: "bad", stopped: "plain" };

const STATES: Record<Checked["state"], [LucideIcon, colour: string, says: string]> = {
  waiting: [Circle, "text-muted", "Not read yet"],
  read: [Check, "text-good", "Nothing new"],
  partly_read: [CircleAlert, "text-warn", "Too long: only its start was read"],
  unchanged: [Minus, "text-muted", "No new text"],
  skipped: [Minus, "text-muted", "Skipped: it or its page was withdrawn meanwhile"],
  unparsed: [CircleAlert, "text-bad", "The model's answer could not be parsed"],
  refused: [CircleAlert, "text-bad", "The model's provider refused it. The run says why"],
};

const OUTCOMES: Record<Checked["outcomes"][number]["outcome"], string> = {
  created: "Made",
  appended: "Added to",
  revised: "Revised",
  corroborated: "Bears out",
  held: "Held for review:",
  contradicted: "Contradicts",
  retracted: "No longer bears out",
};

function Source({ source, isCurrent }: { source: Checked; isCurrent: boolean }) {
  const [Icon, colour, says] = isCurrent
    ? [LoaderCircle, "motion-safe:animate-spin", "Reading…"]
    : STATES[source.state];
  const outcomes = source.outcomes.map((result, key) => ({ ...result, key }));
  return (
    <li className="flex gap-2.5 text-[13px]">
      <Icon className={`mt-0.5 ${colour}`} />
      <div className="min-w-0 wrap-anywhere">
        <ItemLink item={source} />
        {outcomes.map(({ key, outcome, page }) => (
          <p key={key} className={outcome === "contradicted" ? "text-bad" : "text-muted"}>
            {OUTCOMES[outcome]} {page ? <ItemLink item={page} /> : "a new page"}
          </p>
        ))}
        {(source.state !== "read" || outcomes.length === 0) && <p className="text-muted">{says}</p>}
      </div>
    </li>
  );
}

const Checklist = ({ id }: { id: string }) => (
  <Loaded query={useRead("GET /change-brief", { id })}>
    {({ status, sources }) => {
      const current = status === "running" && sources.find(({ state }) => state === "waiting");
      return (
        <ul aria-label="Sources" className="space-y-2">
          {sources.map((source) => (
            <Source key={source.id} source={source} isCurrent={source === current} />
          ))}
        </ul>
      );
    }}
  </Loaded>
);

function BriefCard({ brief, isLatest }: { brief: Brief; isLatest: boolean }) {
  const { id, collection, status, summary, error, done, total, has_more, started_by, created_at } = brief;
  const me = useMe();
  const [chosen, setOpen] = useState<boolean>();
  const isRunning = status === "running";
  const isOpen = chosen ?? (isLatest || isRunning);
  const seesRun = me.is_admin || me.name === started_by;
  return (
    <SubjectCard
      icon={ListChecks}
      name={collection.title}
      badge={<Badge tone={TONES[status]}>{inWords(status)}</Badge>}
      facts={
        <>
          <MemberName name={started_by} />
          <Time at={created_at} />
          {seesRun && (
            <span>
              <Link to={`/runs/${id}` as string} className="underline underline-offset-2">
                Run
              </Link>
            </span>
          )}
        </>
      }
    >
      <p role="status">{summary}</p>
      {isRunning && (
        <ProgressBar aria-label="Sources done" value={done} maxValue={total}>
          <Meter share={done / total} />
        </ProgressBar>
      )}
      {error && <Notice tone={status === "failed" ? "bad" : "plain"}>{error}</Notice>}
      {has_more && !isRunning && (
        <Notice>More sources had changed than one pass reads. Compile again for the rest.</Notice>
      )}
      {isOpen && total > 0 && <Checklist id={id} />}
      <div className="flex gap-2 empty:hidden">
        {total > 0 && (
          <Button aria-expanded={isOpen} onPress={() => setOpen(!isOpen)}>
            {isOpen ? "Hide sources" : "Show sources"}
          </Button>
        )}
        {isRunning && seesRun && <Button action={() => write("POST /runs/:id/stop", { id })}>Stop</Button>}
      </div>
    </SubjectCard>
  );
}

export function BriefsTab({ collection }: { collection: string | undefined }) {
  const list = useList(
    "GET /knowledge-passes",
    { collection },
    {
      rows: (page) => page.briefs,
      next: (page, pages) => page.more && { offset: pages.flatMap(({ briefs }) => briefs).length },
      changedBy: ["knowledge", "knowledge_page", "collection"],
    },
  );
  const none = (
    <Empty icon={ListChecks} title="No briefs yet">
      Each pass over a collection leaves a brief of what it read and what it changed.
    </Empty>
  );
  return (
    <Loaded query={list} empty={none}>
      {(briefs) => (
        <div className="space-y-3">
          {briefs.map((brief, index) => (
            <BriefCard key={brief.id} brief={brief} isLatest={index === 0} />
          ))}
          <ShowMore list={list} />
        </div>
      )}
    </Loaded>
  );
}
