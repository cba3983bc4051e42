import { z } from "zod";
import { isoTime } from "#kernel";
import type { View } from "#runtime";
import { STEP_KINDS, STEP_STATES } from "./steps.ts";
import { parentOf, REASONS, type RunRow, STATUSES } from "./store.ts";

export const Status = z.enum(STATUSES);
const Spent = { input_tokens: z.int(), output_tokens: z.int(), cost_usd: z.number() };

export const Run = z.object({
  id: z.string(),
  seq: z.int(),
  trigger: z.string(),
  subject: z.string().nullable(),
  parent_id: z.string().nullable().describe("The run that it is part of"),
  agent: z.string(),
  member: z.string().describe("Whom it acts for"),
  trusted: z.boolean().describe("False if it began outside the workspace"),
  status: Status,
  reason: z.enum(REASONS).nullable().describe("Why it ended without an answer"),
  error: z.string().nullable(),
  text: z.string().describe("Its answer, or what the model has written so far"),
  review_id: z.string().nullable().describe("What it waits for"),
  thread_id: z.string().nullable(),
  room: z.string().nullable(),
  message_id: z.string().nullable(),
  task_id: z.string().nullable(),
  answer_id: z.string().nullable(),
  steps: z.int(),
  ...Spent,
  created_at: z.string(),
  ended_at: z.string().nullable(),
  untrusted: z.literal(true),
});

/** A draft that was never posted is not for the room, which may have gained members since. */
const maySeeText = ({ actor }: View, { status, member }: RunRow) =>
  (status !== "stopped" && status !== "failed") || actor.isAdmin || actor.name === member;

export const presentRun = (view: View, run: RunRow): z.input<typeof Run> => ({
  ...run,
  text: maySeeText(view, run) ? run.text : "",
  trusted: run.untrusted === 0,
  parent_id: parentOf(run),
  review_id: run.status === "waiting" ? run.waiting_for : null,
  created_at: isoTime(run.created_at),
  ended_at: isoTime(run.ended_at),
  untrusted: true,
});

export const TraceStep = z.object({
  number: z.int(),
  kind: z.enum(STEP_KINDS),
  name: z.string(),
  state: z.enum(STEP_STATES),
  input: z.string(),
  output: z.string(),
  ms: z.int(),
  ...Spent,
  created_at: z.string(),
  untrusted: z.literal(true),
});
