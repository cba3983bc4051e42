import { defineFeature } from "#runtime";
import { meetDeadline, reactions } from "./lifecycle.ts";
import { cancelAgentJob, createAgentJob, getAgentJob, listAgentJobs, retryAgentJob } from "./operations.ts";
import { createWorker, listWorkers, revokeWorker } from "./roster.ts";

export { claimJob, heartbeat, releaseJob, reportFailure, type Visit } from "./leases.ts";
export { authenticateWorker } from "./roster.ts";
export { completeJob, openInput } from "./transfer.ts";

export const workers = defineFeature({
  operations: [
    createAgentJob,
    getAgentJob,
    listAgentJobs,
    cancelAgentJob,
    retryAgentJob,
    createWorker,
    listWorkers,
    revokeWorker,
  ],
  jobs: [meetDeadline],
  reactions,
});
