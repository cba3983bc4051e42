import { z } from "zod";
import { ASSISTANT } from "#assistant/agents";
import { Rubric } from "#assistant/judge";
import { Status } from "#assistant/runs";
import { Name, Text } from "#kernel";
import { ModelId } from "#workspace/models";

const MAX_GOAL_CHARS = 20_000;

export const LoopSettings = z.object({
  name: z.string().trim().min(1).max(100).describe("Up to 100 characters"),
  goal: Text.max(MAX_GOAL_CHARS).describe(`What to produce, up to ${MAX_GOAL_CHARS} characters`),
  agent: Name.prefault(ASSISTANT).describe(`The hosted agent that tries. Default: ${ASSISTANT}`),
  rubric: Rubric.optional(),
  score_tool: z
    .string()
    .trim()
    .max(200)
    .optional()
    .describe("An added tool that scores in place of the judge. Given {goal, candidate}, it answers {score, detail}"),
  judge_model: ModelId.optional().describe("For administrators. Default: the utility model"),
  max_iterations: z.int().min(1).max(50).default(10).describe("Rounds, 1-50, default 10"),
  budget_usd: z.number().positive().max(1000).default(1).describe("Dollars for one run, default 1"),
  target_score: z.number().min(0).max(100).optional().describe("Stop at this score, 0-100"),
  max_minutes: z.int().min(1).max(1440).default(60).describe("No round begins after this long, 1-1440, default 60"),
  active: z.boolean().default(true).describe("If false, it cannot be run"),
});
export type LoopSettings = z.output<typeof LoopSettings>;

export const STOP_REASONS = [
  "target_reached",
  "converged",
  "max_iterations",
  "budget",
  "time",
  "error",
  "stopped",
] as const;
export type StopReason = (typeof STOP_REASONS)[number];

const Limits = { max_iterations: z.int(), budget_usd: z.number(), target_score: z.number().optional() };

export const LoopRun = z.object({
  run_id: z.string(),
  loop_id: z.string(),
  name: z.string(),
  member: z.string().describe("Whom it acts for"),
  status: Status,
  stop_reason: z.enum(STOP_REASONS).nullable(),
  error: z.string().nullable(),
  iterations: z.int().describe("Rounds so far"),
  best_score: z.number().nullable(),
  best_round: z.int().nullable(),
  cost_usd: z.number(),
  charged_usd: z.number().describe("Against the budget, where a call without a price counts as 5 cents"),
  ...Limits,
  created_at: z.string(),
  ended_at: z.string().nullable(),
  untrusted: z.literal(true),
});

export const Round = z.object({
  number: z.int(),
  agent_run_id: z.string(),
  score: z.number().nullable().describe("Null if it could not be scored, which the remarks then say"),
  remarks: z.string(),
  candidate: z.string().describe("Its start, unless this round was asked for"),
  cost_usd: z.number(),
  untrusted: z.literal(true),
});

export const Loop = z.object({
  id: z.string(),
  name: z.string(),
  goal: z.string(),
  agent: z.string(),
  rubric: z.string().optional(),
  score_tool: z.string().optional(),
  judge_model: z.string().optional(),
  ...Limits,
  max_minutes: z.int(),
  active: z.boolean(),
  owner: z.string(),
  updated_at: z.string(),
  can_manage: z.boolean(),
  runs: z.array(LoopRun).describe("The latest that you may see"),
  untrusted: z.literal(true),
});
