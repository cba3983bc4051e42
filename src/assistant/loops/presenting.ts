import type { z } from "zod";
import { inputOf, type RunRow, runsOf, sumOf } from "#assistant/runs";
import { type Actor, isoTime } from "#kernel";
import type { View } from "#runtime";
import { loopProcedure } from "./procedure.ts";
import { bestOf } from "./rules.ts";
import type { Loop, LoopRun, StopReason } from "./schema.ts";
import { roundsOf, type StoredLoop } from "./store.ts";

export const mayManage = (actor: Actor, { owner }: StoredLoop) => actor.isAdmin || owner === actor.name;

function stopReasonOf({ status, reason, ended_at }: RunRow, recorded: StopReason | null | undefined) {
  if (ended_at === null) return null;
  if (status === "stopped") return "stopped";
  if (reason === "budget" || reason === "cost") return "budget";
  return (status === "done" && recorded) || "error";
}

export async function presentLoopRun({ db }: View, run: RunRow): Promise<z.input<typeof LoopRun>> {
  const rounds = await roundsOf(db, run.id).select(["number", "score", "charged_usd", "stop_reason"]).execute();
  const best = bestOf(rounds);
  return {
    ...inputOf(loopProcedure, run),
    ...run,
    run_id: run.id,
    loop_id: run.subject ?? "",
    stop_reason: stopReasonOf(run, rounds.at(-1)?.stop_reason),
    iterations: rounds.length,
    best_score: best?.score ?? null,
    best_round: best?.number ?? null,
    charged_usd: sumOf(rounds.map(({ charged_usd }) => charged_usd)),
    created_at: isoTime(run.created_at),
    ended_at: isoTime(run.ended_at),
    untrusted: true,
  };
}

export async function presentLoop(view: View, loop: StoredLoop, runCount: number): Promise<z.input<typeof Loop>> {
  const runs = [];
  for (const run of await runsOf(view, loopProcedure, { subject: loop.id }, runCount))
    runs.push(await presentLoopRun(view, run));
  return {
    ...loop,
    ...loop.settings,
    runs,
    updated_at: isoTime(loop.updated_at),
    can_manage: mayManage(view.actor, loop),
    untrusted: true,
  };
}
