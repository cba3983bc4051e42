import { z } from "zod";
import { type Actor, conflict, Id, isoTime, Limit, Name, PageBudget, preview } from "#kernel";
import { operation } from "#runtime";
import { memory } from "#workspace/memory";
import { requireRun, visibleRuns } from "./access.ts";
import type { Attempt } from "./attempt.ts";
import { endRun } from "./lifecycle.ts";
import { presentRun, Run, Status, TraceStep } from "./schema.ts";
import type { StepRow } from "./steps.ts";
import type { RunRow } from "./store.ts";
import { MEMORY_TOOLS } from "./toolbox.ts";

export const common = { who: "member", toolset: "assistant", unlisted: true } as const;

export const listRuns = operation({
  ...common,
  name: "list_runs",
  summary:
    "List hosted agents' runs, newest first, each with the start of its text. While more is true, pass the last seq as before.",
  http: "GET /runs",
  effect: "read",
  input: z.object({
    agent: Name.optional(),
    room: Name.optional(),
    thread_id: Id.optional(),
    trigger: z.string().optional(),
    subject: Id.optional(),
    status: Status.optional(),
    live: z.boolean().default(false).describe("Only those that have not ended"),
    top_level: z.boolean().default(false).describe("Leave out those that are part of another run"),
    before: z.int().min(0).optional(),
    limit: Limit,
  }),
  output: z.object({ runs: z.array(Run), more: z.boolean() }),
  async run(view, { live, top_level, before, limit, ...filters }) {
    const found = await visibleRuns(view)
      .selectAll()
      .where((run) => run.and(filters))
      .where("seq", "<", before ?? Number.MAX_SAFE_INTEGER)
      .$if(live, (query) => query.where("ended_at", "is", null))
      .$if(top_level, (query) => query.where((run) => run("subject", "is", null).or("subject", "not like", "run%")))
      .orderBy("seq", "desc")
      .limit(limit + 1)
      .execute();
    const { rows, more } = new PageBudget(view.actor, limit).take(
      found.map((run) => presentRun(view, { ...run, text: preview(run.text) })),
    );
    return { runs: rows, more };
  },
});

/** The room sees which steps were taken. What went in and out is for the member, and for an administrator unless it is a memory. */
function mayInspect({ name, isAdmin }: Actor, run: RunRow, step: StepRow) {
  if (step.kind === "retry" || name === run.member) return true;
  const isMemory = MEMORY_TOOLS.has(step.name) || step.output.includes(`${memory.idPrefix}_`);
  return isAdmin && !(step.kind === "tool" && isMemory);
}

export const getRun = operation({
  ...common,
  name: "get_run",
  summary: "Read a run with its trace: each model call, tool call and retry.",
  http: "GET /runs/:id",
  effect: "read",
  input: z.object({ id: Id }),
  output: z.object({ run: Run, trace: z.array(TraceStep) }),
  async run(view, { id }) {
    const run = await requireRun(view, id);
    const steps = await view.db
      .selectFrom("run_steps")
      .selectAll()
      .where("run_id", "=", id)
      .orderBy("number")
      .execute();
    const trace = steps.map((step) => ({
      ...step,
      ...(!mayInspect(view.actor, run, step) && { input: "", output: "" }),
      created_at: isoTime(step.created_at),
      untrusted: true as const,
    }));
    return { run: presentRun(view, run), trace };
  },
});

export const stopRun = (attempts: ReadonlyMap<string, Attempt>) =>
  operation({
    ...common,
    name: "stop_run",
    summary: "Stop a run at once. What its tools have already done stays done, and it gives no answer.",
    http: "POST /runs/:id/stop",
    effect: "write",
    destructive: true,
    input: z.object({ id: Id }),
    output: z.object({ run: Run }),
    async run(change, { id }) {
      const run = await requireRun(change, id);
      if (run.ended_at !== null) throw conflict(`That run has already ended (${run.status}).`);
      const text = attempts.get(id)?.shownDraft;
      return {
        run: presentRun(
          change,
          await endRun(change, run, { reason: "stopped", error: `${change.actor.name} stopped this.`, text }),
        ),
      };
    },
  });
