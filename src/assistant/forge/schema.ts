import { z } from "zod";
import { InputSchema, NewToolName } from "#assistant/http-tools";
import { JsonObject, Text } from "#kernel";

const MAX_SOURCE_CHARS = 50_000;

export const common = { who: "admin", toolset: "assistant", unlisted: true } as const;

export const Source = Text.max(MAX_SOURCE_CHARS).describe(
  `JavaScript that defines async function handler(input), up to ${MAX_SOURCE_CHARS} characters`,
);

export const Definition = z.object({
  name: NewToolName,
  description: Text.max(2000).describe("What it does and when to call it, for a model"),
  source: Source,
  input_schema: InputSchema.optional(),
});

export const Version = z.object({
  version: z.int(),
  request: z.string().nullable().describe("What a model was asked for, if it wrote the draft"),
  restored_from: z.int().nullable(),
  saved_by: z.string(),
  saved_at: z.string(),
});

export const Summary = Version.extend({
  name: z.string(),
  description: z.string(),
  calls_out: z.boolean().describe("Its source names fetch. No other function is given one"),
});

export const Draft = z.object({
  name: z.string(),
  description: z.string(),
  source: z.string(),
  input_schema: JsonObject,
  sample_input: JsonObject,
  flags: z.array(z.object({ title: z.string(), reason: z.string() })).describe("From guardrails that do not block"),
});
export type Draft = z.output<typeof Draft>;
