import { z } from "zod";
import { Rubric } from "#assistant/judge";
import { Status } from "#assistant/runs";
import { Id, JsonObject, Name, Text } from "#kernel";
import { ItemRef } from "#workspace/items";
import { ModelId } from "#workspace/models";
import { Assertion, TARGETS } from "./assertions.ts";

export const MAX_CASES = 500;
const MAX_CHARS = 10_000;

const Target = z.enum(TARGETS);

export const SuiteRef = Id.describe("The suite's id or name");

export const SuiteSettings = z.object({
  name: z.string().trim().min(1).max(100).describe("Up to 100 characters"),
  description: z.string().max(500).optional(),
  target: Target.default("chat").describe(
    "chat (the default) asks the assistant, agent a hosted agent, rag searches the documents, tool calls a tool",
  ),
  agent: Name.optional().describe("For the agent target"),
  rubric: Rubric.optional(),
  judge_model: ModelId.optional().describe("Default: the utility model"),
  collections: z.array(ItemRef).max(20).default([]).describe("Answer from these alone, or search only these. Up to 20"),
  dry_run: z.boolean().default(true).describe("Call only tools that read, and record the other calls. Default true"),
});
export type SuiteSettings = z.output<typeof SuiteSettings>;

export const Case = z.object({
  name: z.string().trim().max(200).optional(),
  input: z
    .union([Text.max(MAX_CHARS), JsonObject.transform((call) => JSON.stringify(call)).pipe(z.string().max(MAX_CHARS))])
    .describe(`The request or query, up to ${MAX_CHARS} characters. For the tool target, JSON {"tool", "input"}`),
  expected: Text.max(MAX_CHARS).optional().describe("A reference answer, for the judge"),
  rubric: Rubric.optional().describe("For the judge, besides the suite's"),
  assertions: z.array(Assertion).max(20).default([]).describe("Up to 20. Text is compared ignoring case"),
});
export type Case = z.output<typeof Case>;

export const Cases = z.array(Case).max(MAX_CASES).describe(`A suite holds up to ${MAX_CASES}`);

export const ToolCall = z.object({ tool: z.string(), input: JsonObject.default({}) });

const ShownCase = { name: z.string().optional(), input: z.string(), expected: z.string().optional() };

export const StoredCase = z.object({
  id: z.string(),
  ...ShownCase,
  rubric: z.string().optional(),
  assertions: z.array(Assertion),
});

export const Scorecard = z.object({
  run_id: z.string(),
  model: z.string().nullable(),
  status: Status,
  error: z.string().nullable(),
  cases: z.int(),
  done: z.int(),
  passed: z.int(),
  pass_rate: z.number().describe("Of all cases, from 0 to 1"),
  baseline_pass_rate: z.number().nullable().describe("Of the cases with assertions on retrieval, by vectors alone"),
  score: z.number().nullable().describe("The judge's mean, from 0 to 100"),
  answer_cost_usd: z.number().describe("Without the judge"),
  cost_usd: z.number(),
  mean_ms: z.int().nullable(),
  created_at: z.string(),
  untrusted: z.literal(true),
});

export const Findings = z.object({
  output: z.string(),
  failures: z.array(z.string()).describe("The assertions that failed"),
  reason: z.string().optional().describe("The judge's"),
  calls: z.array(z.object({ name: z.string(), state: z.string().describe("skipped, if a dry run only recorded it") })),
  agent_run_id: z.string().optional(),
});
export type Findings = z.output<typeof Findings>;

export const ComparedCase = z.object({
  number: z.int(),
  ...ShownCase,
  results: z
    .array(
      Findings.extend({
        run_id: z.string(),
        model: z.string().nullable(),
        passed: z.boolean(),
        error: z.string().nullable().describe("Why there was nothing to check"),
        score: z.number().nullable(),
        cost_usd: z.number(),
        ms: z.int(),
      }),
    )
    .describe("From the runs that have reached it"),
  untrusted: z.literal(true),
});

export const Suite = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string().optional(),
  target: Target,
  agent: z.string().optional(),
  rubric: z.string().optional(),
  judge_model: z.string().optional(),
  collections: z.array(z.string()),
  dry_run: z.boolean(),
  case_count: z.int(),
  runs: z.array(Scorecard).describe("The latest that you may see"),
  updated_at: z.string(),
  untrusted: z.literal(true),
});
