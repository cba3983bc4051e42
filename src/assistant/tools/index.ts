import { defineFeature } from "#runtime";
import { approvals } from "./approvals.ts";
import { getHeldCall, listTools, setToolPolicy } from "./operations.ts";
import { enforcePolicy } from "./policies.ts";

export { AwaitingReview } from "./approvals.ts";
export { OWN_BUS_READS, SPEAKING, servesRuns } from "./catalogue.ts";
export { allPolicies, policyOf } from "./policies.ts";

export const toolPolicies = defineFeature({
  operations: [listTools, setToolPolicy, getHeldCall],
  reactions: approvals,
  permit: enforcePolicy,
});
