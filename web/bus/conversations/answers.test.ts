import { expect, test } from "vitest";
import { findMentions } from "#markdown";
import { splitAnswers } from "./answers.ts";

test.each([
  ["Ship it? [answers: Yes | No, not yet]", "Ship it?", ["Yes", "No, not yet"]],
  ["Which?\r\n[Answers:a,b, ,a]\r\n", "Which?", ["a", "b"]],
  ["`x` or `y`? [answers: x | y]", "`x` or `y`?", ["x", "y"]],
])("%j offers answers", (whole, text, answers) => {
  expect(splitAnswers(whole)).toEqual({ text, answers });
});

test.each([
  "Write `[answers: a | b]`.",
  "```\n[answers: a]\n```",
  "[answers: here](https://example.com)",
  "[answers: ]",
])("%j offers none, and is left as it is", (text) => {
  expect(splitAnswers(text)).toEqual({ text, answers: [] });
});

test.each(["@codex", "&#64;codex", "&#x40;codex", "&commat;codex", "&@#64;codex", "&&#64;codex"])(
  "the answer %j mentions nobody",
  (answer) => {
    const { answers } = splitAnswers(`[answers: ask ${answer}]`);
    expect(answers.map(findMentions)).toEqual([[]]);
  },
);
