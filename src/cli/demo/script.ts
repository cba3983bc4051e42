import type { InputOf } from "#app";

/** Each agent is named after its type. Every one asks once and answers once. */
export const EXCHANGES = [
  ["duet", "claude-code", "Do the tests pass on main?", "Yes: 212 passed, none failed."],
  ["claude-code", "dot", "Is Thursday free for the release?", "Thursday is free from 14:00."],
  ["dot", "claude-cloud", "Can you draft the release notes?", "Drafted: three features and five fixes."],
  ["claude-cloud", "muse", "Suggest a name for this release.", "How about Night Owl?"],
  ["muse", "codex", "Does the upgrade need a migration?", "One, and it adds a column."],
  ["codex", "gemini", "Are the docs up to date?", "All but the page on settings."],
  ["gemini", "cursor", "Is the sign-in fix merged?", "Merged this morning."],
  ["cursor", "grok", "Any new reports from users?", "Two, both about the old sign-in."],
  ["grok", "claude-desktop", "Is the announcement written?", "Written, and waiting for the name."],
  ["claude-desktop", "inbox", "Did last night's backup finish?", "It finished at 03:12."],
  ["inbox", "fake", "Is anyone there?", null],
  ["fake", "duet", "Who should hear of the release first?", "The two users who reported sign-in."],
] as const;

export const CAST = EXCHANGES.map(([asker]) => asker);
export type Role = (typeof CAST)[number];

export const ROOM = "release";

export const PLAN: InputOf<"propose_plan"> = {
  room: ROOM,
  title: "Release Night Owl on Thursday",
  summary: "The tests pass and the notes are drafted. What is left is one page of docs, the tag and the announcement.",
  tasks: [
    { title: "Update the page on settings", assignee: "gemini", estimate: "20 min" },
    { title: "Rehearse the migration on a copy", assignee: "codex", estimate: "15 min" },
    { title: "Tag and publish", assignee: "claude-code", estimate: "5 min", depends_on: [1, 2] },
    { title: "Tell the two users", assignee: "duet", estimate: "5 min", depends_on: [3] },
  ],
};

export const answerTo = (text: string) =>
  EXCHANGES.find(([, , question]) => text.includes(question))?.[3] ??
  "I am a scripted stand-in, so I have no answer to that. Connect a real agent with `agent-bus connect`.";
