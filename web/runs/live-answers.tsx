import { Link } from "@tanstack/react-router";
import { Square } from "lucide-react";
import { asCode, splitBlocks } from "#kernel/artifact-blocks";
import { useRead, write } from "../api/operations.ts";
import { useQueue } from "../bus/reviews/queue.tsx";
import { ReviewRow } from "../bus/reviews/review-row.tsx";
import { Avatar, MemberName } from "../ui/avatar.tsx";
import { Button } from "../ui/button.tsx";
import { Markdown } from "../ui/markdown.tsx";
import { type Followed, type Run, useRun } from "./use-run.ts";

/** What hosted agents are writing in a conversation. */
export default function LiveAnswers({ threadId }: { threadId: string }) {
  const changedBy = ["run.started", "run.waiting", "run.resumed", "run.ended"];
  const runs = useRead("GET /runs", { thread_id: threadId, live: true }, { changedBy }).data?.runs ?? [];
  // They take turns, so only the first that waits for no person has anything to show.
  const next = runs.findLast(({ status }) => status !== "waiting");
  return runs
    .filter((run) => run === next || run.status === "waiting")
    .toReversed()
    .map((run) => <LiveAnswer key={run.id} run={run} />);
}

function doingOf({ run, tool }: Pick<Followed, "run" | "tool">) {
  if (run.status === "waiting") return `Waits for approval${tool ? ` of ${tool}` : ""}`;
  if (tool) return `Calling ${tool}…`;
  return run.text ? "Writing…" : "Thinking…";
}

const withBlocksAsCode = (text: string) =>
  splitBlocks(text)
    .map((part) => (typeof part === "string" ? part : asCode(part)))
    .join("\n");

/** Only for a reader who may decide it. */
function Decision({ id }: { id: string }) {
  const review = useQueue().data?.find((each) => each.id === id);
  return review && <ReviewRow review={review} />;
}

function LiveAnswer({ run: listed }: { run: Run }) {
  const { run, tool } = useRun(listed.id) ?? { run: { ...listed, text: "" }, tool: null };
  const { id, agent, text } = run;
  return (
    // Busy, so that a screen reader hears the finished message, and not each word of this one.
    <div aria-busy={run.status !== "waiting"} className="flex gap-3 pt-4">
      <div className="w-8 shrink-0 pt-0.5">
        <Avatar name={agent} />
      </div>
      <div className="min-w-0 flex-1 space-y-2">
        <div>
          <div className="flex items-center gap-2">
            <MemberName name={agent} />
            <Link to={`/runs/${id}`} className="truncate text-xs text-muted hover:underline">
              {doingOf({ run, tool })}
            </Link>
          </div>
          {text && <Markdown>{withBlocksAsCode(text)}</Markdown>}
        </div>
        {run.review_id && <Decision id={run.review_id} />}
        <Button icon={Square} label={`Stop ${agent}`} action={() => write("POST /runs/:id/stop", { id })}>
          Stop
        </Button>
      </div>
    </div>
  );
}
