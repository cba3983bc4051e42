import { useRead } from "../api/operations.ts";
import { PlainReview } from "../bus/reviews/plain-review.tsx";
import type { Review } from "../feature.ts";
import { CodeBlock } from "../ui/code-block.tsx";
import { Loaded } from "../ui/states.tsx";

/** What would be invisible, or would reorder the text around it, is written as its escape. */
const visible = (json: string) => json.replace(/\p{Cf}/gu, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`);

/** The choices come only with the arguments, so that nobody allows a call unseen. */
export default function HeldCall({ review }: { review: Review }) {
  return (
    <Loaded query={useRead("GET /held-calls/:id", { id: review.id }, { changedBy: [], isFixed: true })}>
      {(call) => (
        <>
          <CodeBlock label="Arguments">{visible(call.arguments)}</CodeBlock>
          <PlainReview review={review} />
        </>
      )}
    </Loaded>
  );
}
