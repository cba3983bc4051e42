import { Workflow } from "lucide-react";
import { useList } from "../../api/operations.ts";
import { Avatar } from "../../ui/avatar.tsx";
import { Facts, List, Row, ShowMore } from "../../ui/list.tsx";
import { Page } from "../../ui/page.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { Time } from "../../ui/time.tsx";
import { PlanBadge, progressOf } from "./plan.tsx";

const none = (
  <Empty icon={Workflow} title="No plans yet">
    Ask an agent to propose a plan in a room. Nothing in it starts until you approve it.
  </Empty>
);

export default function PlansPage() {
  const list = useList(
    "GET /plans",
    {},
    {
      rows: (page) => page.plans,
      next: (page) => page.more && { before: page.plans.at(-1)?.seq },
      changedBy: ["plan", "task", "room"],
    },
  );
  return (
    <Page title="Plans">
      <Loaded query={list} empty={none}>
        {(plans) => (
          <List>
            {plans.map((plan) => (
              <Row
                key={plan.id}
                to={`/plans/${plan.id}`}
                lead={<Avatar name={plan.author} />}
                title={plan.title}
                detail={
                  <Facts>
                    <span>#{plan.room}</span>
                    <span>{progressOf(plan)}</span>
                    <Time at={plan.created_at} />
                  </Facts>
                }
              >
                <PlanBadge plan={plan} />
              </Row>
            ))}
          </List>
        )}
      </Loaded>
      <ShowMore list={list} />
    </Page>
  );
}
