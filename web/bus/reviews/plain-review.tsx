import type { PropsWithChildren } from "react";
import { write } from "../../api/operations.ts";
import type { Review } from "../../feature.ts";
import { Markdown } from "../../ui/markdown.tsx";
import { AnswerButtons } from "../conversations/answer-buttons.tsx";
import { splitAnswers } from "../conversations/answers.ts";
import { Choices } from "./choices.tsx";

/** The kinds whose first choice carries a note back to whoever asked. */
const ANSWERABLE = ["request", "task"];

/** A short question is all title, but its code and links need drawing as a long one's do. */
export const detailOf = ({ kind, title, detail }: Review) =>
  detail ?? (ANSWERABLE.includes(kind) && /`|\*\*|https?:\/\//.test(title) ? title : null);

/** Any kind of review, from its own detail and choices. Children are further buttons. */
export function PlainReview({ review, children }: PropsWithChildren<{ review: Review }>) {
  const { id, kind, version, title } = review;
  const detail = detailOf(review);
  const { text, answers } = splitAnswers(detail ?? title);
  const choices = review.choices.map((choice) => ({
    ...choice,
    decide: (note?: string) => write("POST /reviews/:id", { id, version, decision: choice.decision, note }),
  }));
  return (
    <>
      {detail && <Markdown>{text}</Markdown>}
      {choices[0] && ANSWERABLE.includes(kind) && <AnswerButtons answers={answers} onAnswer={choices[0].decide} />}
      <Choices choices={choices}>{children}</Choices>
    </>
  );
}
