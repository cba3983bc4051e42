import { defineFeature } from "#runtime";
import { advanceRun } from "./advancing.ts";
import type { Attempt } from "./attempt.ts";
import { followRun } from "./following.ts";
import { lifecycle } from "./lifecycle.ts";
import { getRun, listRuns, stopRun } from "./operations.ts";

export { Attachment } from "./attachments.ts";
export { actorIn, callerOf } from "./authority.ts";
export { endRun, runEnded, startRun } from "./lifecycle.ts";
export type { RunSpec } from "./spec.ts";
export { causeOf, liveRuns, optionsOf, type RunRow, runThatSent, updateRun } from "./store.ts";
export { collectionChars } from "./thinking.ts";

/** The one model loop. */
export function runs() {
  /** The runs that this server is working on. */
  const attempts = new Map<string, Attempt>();
  return defineFeature({
    operations: [listRuns, getRun, followRun(attempts), stopRun(attempts)],
    jobs: [advanceRun(attempts)],
    reactions: lifecycle,
  });
}
