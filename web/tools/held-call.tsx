import { useRead } from "../api/operations.ts";
import { PlainReview } from "../bus/reviews/plain-review.tsx";
import type { Review } from "../feature.ts";
import { CodeBlock } from "../ui/code-block.tsx";
import { Loaded } from "../ui/states.tsx";
import { withHiddenShown } from "./code.ts";

/** The choices come only with the arguments, so that nobody allows a call unseen. */
export default function HeldCall({ review }: { review: Review }) {
  return (
    <Loaded query={useRead("GET /held-calls/:id", { id: review.id }, { changedBy: [], isFixed: true })}>
      {(call) => (
        <>
          <CodeBlock label="Arguments">{withHiddenShown(call.arguments)}</CodeBlock>
          <PlainReview review={review} />
        </>
      )}
    </Loaded>
  );
}
