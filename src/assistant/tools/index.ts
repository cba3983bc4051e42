import { defineFeature } from "#runtime";
import { approvals } from "./approvals.ts";
import { getHeldCall, listTools, setToolPolicy } from "./operations.ts";
import { enforcePolicy } from "./policies.ts";

export { AwaitingReview, requireApproval } from "./approvals.ts";
export {
  covers,
  KEPT_NAMES,
  LOAD_TOOLS,
  LOOP_DONE,
  OWN_BUS_READS,
  SPEAKING,
  servesRuns,
  WEB_SEARCH,
} from "./catalogue.ts";
export { ADDED_TOOL, failureOf, OutsideText, outsideText, quotation } from "./outside.ts";
export { allPolicies, enforcePolicyOf, forgetPolicies, POLICIES, type Policy, policyOf } from "./policies.ts";

export const toolPolicies = defineFeature({
  operations: [listTools, setToolPolicy, getHeldCall],
  reactions: approvals,
  permit: enforcePolicy,
});
