import { CircleCheck } from "lucide-react";
import { useMe } from "../../api/session.ts";
import { ShowMore } from "../../ui/list.tsx";
import { Page, Section } from "../../ui/page.tsx";
import { Loaded } from "../../ui/states.tsx";
import { Today } from "../activity/today.tsx";
import { AgentCards } from "../members/agent-cards.tsx";
import { FirstSteps } from "../members/first-steps.tsx";
import { useAgents } from "../members/roster.ts";
import { FirstRoom } from "../rooms/first-room.tsx";
import { JoinARoom } from "../rooms/join-a-room.tsx";
import { useQueue } from "./queue.tsx";
import { ReviewRow } from "./review-row.tsx";

const AllClear = () => (
  <div className="card flex items-center gap-4 p-5">
    <span className="rounded-full bg-green/12 p-2.5 text-good">
      <CircleCheck className="size-5" />
    </span>
    <div>
      <h2 className="text-[15px] font-semibold">Nothing needs you</h2>
      <p className="text-muted">Plans to approve, results to review and questions for you appear here.</p>
    </div>
  </div>
);

export default function NeedsYouPage() {
  const queue = useQueue();
  const agents = useAgents();
  const isFirstVisit =
    useMe().is_admin && agents?.every(({ type, last_seen }) => type === "hosted" || last_seen === null);
  return (
    <Page title="Needs you">
      <JoinARoom />
      <Loaded query={queue} empty={isFirstVisit ? <FirstSteps /> : <div>{agents && <AllClear />}</div>}>
        {(reviews) => (
          <div className="space-y-3">
            {reviews.map((review) => (
              <ReviewRow key={review.id} review={review} />
            ))}
            <ShowMore list={queue} />
          </div>
        )}
      </Loaded>
      {agents && agents.length > 0 && (
        <>
          {!isFirstVisit && <FirstRoom />}
          <Section title="Agents">
            <AgentCards agents={agents} />
          </Section>
          <Today />
        </>
      )}
    </Page>
  );
}
