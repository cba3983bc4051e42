import { z } from "zod";
import { requireHostedAgent } from "#assistant/agents";
import { boundsOf, liveRuns, runsOf, Status, startProcedure, untilEnded, WaitSeconds } from "#assistant/runs";
import { conflict, Id, invalid, notFound, preview } from "#kernel";
import { operation, type View } from "#runtime";
import { common, LoopRef } from "./managing.ts";
import { presentLoopRun } from "./presenting.ts";
import { loopProcedure } from "./procedure.ts";
import { LoopRun, Round } from "./schema.ts";
import { findLoop, requireLoop, roundsOf } from "./store.ts";

/** A loop's agent may itself start loops, each with a budget of its own. */
const MAX_LIVE_EACH = 5;

export const runLoop = operation({
  ...common,
  name: "run_loop",
  aliases: ["start_loop"],
  summary: "Start a loop, with your rights. It goes on in the background: follow it with get_loop_run.",
  http: "POST /loops/:id/runs",
  effect: "write",
  creates: true,
  argumentAliases: { loop_id: "id", loop: "id", name: "id" },
  input: z.object({ id: LoopRef }),
  output: z.object({ run_id: z.string(), status: Status }),
  prepare: boundsOf,
  async run(change, input, bounds) {
    const { db, actor } = change;
    const { id, settings } = await requireLoop(db, input.id);
    if (!settings.active) throw invalid("This loop is switched off. Its owner can switch it on.");
    const { member } = await requireHostedAgent(db, settings.agent);
    if (member.paused_at !== null) throw invalid(`A person has paused ${member.name}. Ask again once it is resumed.`);
    const live = await liveRuns(db).where("member", "=", actor.name).where("subject", "like", "lop%").execute();
    if (live.length >= MAX_LIVE_EACH)
      throw conflict(`${MAX_LIVE_EACH} loops are already running for ${actor.name}. Wait until one has ended.`);

    const run = await startProcedure(change, loopProcedure, settings, { actsFor: actor.name, subject: id, ...bounds });
    return { run_id: run.id, status: run.status };
  },
});

async function requireLoopRun(view: View, id: string) {
  // First, or anyone could hide a run by giving a loop its id as a name.
  const [named] = await runsOf(view, loopProcedure, { id });
  const loop = named ? undefined : await findLoop(view.db, id);
  const [run] = loop ? await runsOf(view, loopProcedure, { subject: loop.id }) : [named];
  if (run) return run;
  throw notFound(`You can see no run of ${preview(id, 40)}. Take a run_id from run_loop or list_loops.`);
}

export const getLoopRun = operation({
  ...common,
  name: "get_loop_run",
  aliases: ["check_loop"],
  summary:
    "Check on a loop's run: the best candidate so far, each round's score and remarks, the cost, and once it has ended, why.",
  http: "GET /loop-runs/:id",
  effect: "read",
  argumentAliases: { run_id: "id", loop_id: "id", loop: "id" },
  input: z.object({
    id: Id.describe("A run's id, or a loop's id or name for its latest run"),
    round: z.int().min(1).optional().describe("Give this round's candidate and remarks whole"),
    wait_seconds: WaitSeconds,
  }),
  output: LoopRun.extend({ best: z.string().nullable().describe("The best candidate"), rounds: z.array(Round) }),
  async run(session, { id: given, round: wanted, wait_seconds }) {
    const { id } = await requireLoopRun(session, given);
    await untilEnded(session, [id], wait_seconds);
    const run = await presentLoopRun(session, await requireLoopRun(session, id));
    const rounds = await roundsOf(session.db, id).selectAll().where("number", "<=", run.iterations).execute();
    return {
      ...run,
      best: rounds.find(({ number }) => number === run.best_round)?.candidate ?? null,
      rounds: rounds.map((round) => ({
        ...round,
        ...(round.number !== wanted && { candidate: preview(round.candidate, 80), remarks: preview(round.remarks) }),
        untrusted: true as const,
      })),
    };
  },
});
