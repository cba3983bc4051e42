import { defineFeature } from "#runtime";
import { advanceRun } from "./advancing.ts";
import type { Attempt } from "./attempt.ts";
import type { RunExtension } from "./extension.ts";
import { followRun } from "./following.ts";
import { lifecycle } from "./lifecycle.ts";
import { getRun, listRuns, stopRun } from "./operations.ts";

export { requireRun } from "./access.ts";
export { actorIn } from "./authority.ts";
export { type RunContext, type RunExtension, RunFailure } from "./extension.ts";
export { awaitRun } from "./following.ts";
export { endRun, resumeRuns, runAnswering, runEnded, runStarting, startRun } from "./lifecycle.ts";
export { presentRun, Run } from "./schema.ts";
export type { RunOptions, RunSpec } from "./spec.ts";
export { causeOf, findRun, liveRuns, optionsOf, type RunRow, runThatSent, updateRun } from "./store.ts";

/** The one model loop. `extensions` take part in each run, in this order. */
export function runs(extensions: readonly RunExtension[]) {
  /** The runs that this server is working on. */
  const attempts = new Map<string, Attempt>();
  return defineFeature({
    operations: [listRuns, getRun, followRun(attempts), stopRun(attempts)],
    jobs: [advanceRun(extensions, attempts)],
    reactions: lifecycle,
  });
}
