import type { Review } from "../../feature.ts";
import { Loaded } from "../../ui/states.tsx";
import { usePlan } from "./plan.tsx";
import { PlanBody } from "./plan-body.tsx";

export default function PlanReview({ review }: { review: Review }) {
  return <Loaded query={usePlan(review.subject)}>{({ plan }) => <PlanBody plan={plan} />}</Loaded>;
}
