import { Page, Section } from "../../ui/page.tsx";
import { ResultList } from "../results/result-list.tsx";
import { usePlan } from "./plan.tsx";
import PlanCard from "./plan-card.tsx";
import { PlanGraph } from "./plan-graph.tsx";

export default function PlanPage({ id }: { id: string }) {
  const plan = usePlan(id).data?.plan;
  return (
    <Page title={plan?.title ?? "Plan"} parent={{ label: "Plans", to: "/plans" }}>
      {plan && (
        <Section title="Order of work">
          <PlanGraph steps={plan.tasks} />
        </Section>
      )}
      <PlanCard id={id} />
      {plan && <ResultList of={{ plan_id: id }} />}
    </Page>
  );
}
