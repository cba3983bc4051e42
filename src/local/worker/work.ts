import { messageOf, preview, SECOND } from "#kernel";
import { type Capability, capabilityOf, JOB_OPERATIONS } from "#kernel/worker-jobs";
import type { Access } from "../connections.ts";
import { pause } from "../news.ts";
import { attempt, type Workplace } from "./attempt.ts";
import { connect } from "./connection.ts";
import { media } from "./media.ts";
import { office } from "./office.ts";
import { sweepWorkbenches, withWorkbench } from "./workbench.ts";

const TOOLKITS = { office, media };

interface Working extends Pick<Workplace, "sandbox" | "signal"> {
  capability: Capability;
  timeoutMinutes?: number | undefined;
  log(line: string): void;
}

/** Runs the program once, as a job would, so that a worker which cannot work claims nothing. */
async function versionOf(workplace: Workplace): Promise<string> {
  const { program, versionFlag } = workplace.toolkit;
  try {
    const said = await withWorkbench(workplace, (bench) => bench.run(program, [versionFlag]));
    return /^(LibreOffice|ffmpeg version) \S{1,60}/m.exec(said)?.[0].replace(" version", "") ?? program;
  } catch (error) {
    const needs = workplace.sandbox ? ` under /usr, and bubblewrap with user namespaces (or see --no-sandbox)` : "";
    throw new Error(`This worker needs ${program}${needs}. Trying it gave: ${preview(messageOf(error))}`);
  }
}

/** Does one job at a time until the signal is aborted. Rejects if the program does not run or the key is refused. */
export async function work(access: Access, { capability, log, ...working }: Working): Promise<void> {
  const { signal, sandbox } = working;
  const toolkit = TOOLKITS[capability];
  const workplace = { ...working, toolkit, timeoutMinutes: working.timeoutMinutes ?? toolkit.timeoutMinutes };
  const program = await versionOf(workplace);
  const operations = JOB_OPERATIONS.filter((operation) => capabilityOf(operation) === capability);
  const bus = connect(access, log);
  log(`Waiting for ${capability} jobs from ${access.url}, with ${program}${sandbox ? "" : " and no sandbox"}.`);

  while (!signal.aborted) {
    const askedAt = performance.now();
    const assignment = await bus
      .claim({ capability, operations, program, sandboxed: sandbox }, signal)
      .catch((error) => (signal.aborted ? null : Promise.reject(error)));
    if (assignment) {
      log(`${assignment.job_id} ${assignment.order.operation}`);
      log(`${assignment.job_id} ${await attempt(workplace, assignment, bus.holding(assignment))}`);
      await sweepWorkbenches();
    } else {
      // A server that is stopping answers at once.
      await pause(Math.max(0, askedAt + SECOND - performance.now()), signal);
    }
  }
}
