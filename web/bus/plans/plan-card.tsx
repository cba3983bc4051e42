import { Link } from "@tanstack/react-router";
import { Workflow } from "lucide-react";
import { MemberName } from "../../ui/avatar.tsx";
import { Loaded } from "../../ui/states.tsx";
import { SubjectCard } from "../reviews/subject-card.tsx";
import { RoomLink } from "../rooms/room-link.tsx";
import { PlanBadge, progressOf, usePlan } from "./plan.tsx";
import { PlanBody } from "./plan-body.tsx";

export default function PlanCard({ id }: { id: string }) {
  return (
    <Loaded query={usePlan(id)}>
      {({ plan }) => (
        <SubjectCard
          icon={Workflow}
          name={plan.title}
          title={
            <Link to={`/plans/${id}`} className="hover:underline">
              {plan.title}
            </Link>
          }
          badge={<PlanBadge plan={plan} />}
          facts={
            <>
              <span>
                Plan from <MemberName name={plan.author} />
              </span>
              <RoomLink room={plan.room} />
              <span>{progressOf(plan)}</span>
            </>
          }
        >
          <PlanBody plan={plan} />
        </SubjectCard>
      )}
    </Loaded>
  );
}
