import { defineFeature } from "#runtime";
import { approvePlan, editPlan, onPlanDecision, pausePlan, rejectPlan, resumePlan } from "./deciding.ts";
import { stepReactions } from "./enforcement.ts";
import { getPlan, listPlans, proposePlan } from "./operations.ts";

export { findPlan, requirePlan, stepsOf } from "./store.ts";

export const plans = defineFeature({
  operations: [proposePlan, getPlan, listPlans, editPlan, approvePlan, rejectPlan, pausePlan, resumePlan],
  reactions: [onPlanDecision, ...stepReactions],
});
