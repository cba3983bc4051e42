import { z } from "zod";
import { jsonIn } from "#assistant/completions";
import { askJudge, asReason } from "#assistant/judge";
import { chargeFor, type Work } from "#assistant/runs";
import { BusError } from "#kernel";
import type { LoopSettings } from "./schema.ts";

export interface Scoring {
  score: number | null;
  remarks: string;
  cost_usd: number;
  charged_usd: number;
}

export const unscored = (remarks: string): Scoring => ({ score: null, remarks, cost_usd: 0, charged_usd: 0 });

/** The scale is stated, never guessed: without `max`, 1 is one out of a hundred. */
const ToolScore = z
  .object({ score: z.number().min(0), max: z.number().positive().default(100), detail: z.unknown().optional() })
  .refine(({ score, max }) => score <= max);

async function scoreByTool(work: Work, step: string, tool: string, input: object): Promise<Scoring> {
  try {
    // A function gives a value. An HTTP tool and an MCP server's give text.
    const { value, text } = await work.call(step, tool, input);
    const given = ToolScore.safeParse(value).data ?? jsonIn(String(text), ToolScore);
    if (!given) return unscored(`${tool} gave no score that could be read. It must answer {"score": 0 to 100}.`);
    const { score, max, detail = "" } = given;
    const remarks = asReason(typeof detail === "string" ? detail : JSON.stringify(detail));
    return { ...unscored(remarks), score: Math.round((score / max) * 100 * 1e6) / 1e6 };
  } catch (error) {
    // A tool that is gone or refused will be so in every round.
    if (!(error instanceof BusError) || error.code === "forbidden" || error.code === "not_found") throw error;
    return unscored(asReason(`${error.message} ${error.quoted ?? ""}`));
  }
}

export async function scoreCandidate(
  work: Work,
  step: string,
  loop: LoopSettings,
  candidate: string,
): Promise<Scoring> {
  const { goal, rubric, score_tool, judge_model: model } = loop;
  if (score_tool) return scoreByTool(work, step, score_tool, { goal, candidate, output: candidate });
  const { score, reason, cost_usd } = await askJudge(work, step, { request: goal, answer: candidate, rubric, model });
  return { score, remarks: reason, cost_usd, charged_usd: chargeFor(cost_usd) };
}
