import type { Review } from "../../feature.ts";
import { Markdown } from "../../ui/markdown.tsx";
import { Loaded } from "../../ui/states.tsx";
import { ResultBody, useResult } from "./result-body.tsx";

export default function ResultReview({ review }: { review: Review }) {
  return (
    <>
      {review.detail && <Markdown>{review.detail}</Markdown>}
      <Loaded query={useResult(review.subject)}>{({ result }) => <ResultBody result={result} />}</Loaded>
    </>
  );
}
