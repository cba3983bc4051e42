import { defineFeature } from "#runtime";
import { advanceRun } from "./advancing.ts";
import type { Attempt } from "./attempt.ts";
import { followRun } from "./following.ts";
import { lifecycle } from "./lifecycle.ts";
import { getRun, listRuns, stopRun } from "./operations.ts";
import type { Procedure } from "./procedure.ts";

export { requireRun, visibleRuns } from "./access.ts";
export { Attachment } from "./attachments.ts";
export { actorIn, callerOf } from "./authority.ts";
export { RunFailure } from "./context.ts";
export { endRun, runEnded, startRun } from "./lifecycle.ts";
export { type Delegated, type Procedure, startProcedure, type Work } from "./procedure.ts";
export { presentRun, Run } from "./schema.ts";
export type { RunOptions, RunSpec } from "./spec.ts";
export { causeOf, findRun, liveRuns, optionsOf, type RunRow, runThatSent, updateRun } from "./store.ts";
export { collectionChars } from "./thinking.ts";

/** The one model loop, and the procedures that build on it. */
export function runs(procedures: readonly Procedure[]) {
  /** The runs that this server is working on. */
  const attempts = new Map<string, Attempt>();
  return defineFeature({
    operations: [listRuns, getRun, followRun(attempts), stopRun(attempts)],
    jobs: [advanceRun(attempts, procedures)],
    reactions: lifecycle,
  });
}
