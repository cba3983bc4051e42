import { z } from "zod";

export const Choice = z.object({ decision: z.string(), label: z.string(), takes_note: z.boolean().optional() });
export type Choice = z.input<typeof Choice>;

export const Review = z.object({
  id: z.string(),
  seq: z.int(),
  kind: z.string(),
  subject: z.string(),
  title: z.string(),
  detail: z.string().nullable(),
  room: z.string().nullable(),
  requested_by: z.string(),
  version: z.int(),
  choices: z.array(Choice).describe("What a person can decide; the first is the usual one"),
  created_at: z.string(),
  untrusted: z.literal(true),
});

export const DecisionNote = z.string().trim().max(4000).optional();

export const Decision = z.object({
  decision: z.string(),
  version: z.int(),
  note: z.string().nullable(),
  decided_by: z.string(),
  decided_at: z.string(),
});
