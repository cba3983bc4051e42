import { defineFeature } from "#runtime";
import { advanceRun } from "./advancing.ts";
import type { Attempt } from "./attempt.ts";
import { followRun } from "./following.ts";
import { lifecycle } from "./lifecycle.ts";
import { getRun, listRuns, stopRun } from "./operations.ts";
import type { Procedure } from "./procedure.ts";

export { runsOf } from "./access.ts";
export { chargeFor, conductOf, hasRoomFor, sumOf } from "./allowance.ts";
export { Attachment } from "./attachments.ts";
export { actorIn, boundsOf, callerOf } from "./authority.ts";
export { untilEnded, WaitSeconds } from "./awaiting.ts";
export { runsDry } from "./calling.ts";
export { RunFailure } from "./context.ts";
export { ADVANCE_RUN, endRun, runEnded, startRun, stopRunsOf } from "./lifecycle.ts";
export { type Assignment, type Delegated, inputOf, type Procedure, startProcedure, type Work } from "./procedure.ts";
export { Status } from "./schema.ts";
export type { RunOptions, RunSpec } from "./spec.ts";
export { findRun, liveRuns, optionsOf, type RunRow, runThatSent, updateRun } from "./store.ts";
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
