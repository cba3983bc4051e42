import { defineFeature } from "#runtime";
import { lapses, leaseReactions } from "./leases.ts";
import { claimTask, createRoomTask, releaseTask } from "./operations.ts";
import { updateRules } from "./updates.ts";

export { leaseLapsed, returnToRoom } from "./leases.ts";

export const claims = defineFeature({
  operations: [createRoomTask, claimTask, releaseTask],
  jobs: [lapses.job],
  reactions: [...updateRules, ...leaseReactions],
});
