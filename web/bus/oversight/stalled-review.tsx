import { useRead } from "../../api/operations.ts";
import type { Review } from "../../feature.ts";
import { PlainReview } from "../reviews/plain-review.tsx";
import { AssigneeSelect } from "../tasks/controls.tsx";

export default function StalledReview({ review }: { review: Review }) {
  const task = useRead("GET /tasks/:id", { id: review.subject }, { changedBy: ["task"] }).data?.task;
  return (
    <PlainReview review={review}>
      {task && (
        <div className="order-last flex items-center gap-2 text-[13px] text-muted @md:ml-auto">
          Reassign to <AssigneeSelect task={task} />
        </div>
      )}
    </PlainReview>
  );
}
