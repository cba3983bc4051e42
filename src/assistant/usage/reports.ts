import { z } from "zod";
import { BusError, DAY, isoTime, messageOf } from "#kernel";
import { operation, type Services } from "#runtime";
import { isOpenRouter, type Profile, profileOf } from "#workspace/models";
import { today } from "#workspace/preferences";

const SUMMED = ["calls", "unpriced_calls", "input_tokens", "output_tokens", "cost_usd"] as const;

const Totals = z.object({
  calls: z.int(),
  unpriced_calls: z.int().describe("Calls for which the provider reported no price"),
  input_tokens: z.int(),
  output_tokens: z.int(),
  cost_usd: z.number(),
});
type Totals = z.output<typeof Totals>;
const Breakdown = z.array(Totals.extend({ name: z.string() }));

const sumOf = (rows: Record<keyof Totals, unknown>[]) =>
  Object.fromEntries(
    SUMMED.map((column) => [column, rows.reduce((sum, row) => sum + Number(row[column]), 0)]),
  ) as Totals;

export const getUsage = operation({
  name: "get_usage",
  summary:
    "Report model calls, tokens and cost by day, model, context, member and agent. Only an administrator sees other members'.",
  http: "GET /usage",
  who: "member",
  effect: "read",
  toolset: "assistant",
  unlisted: true,
  input: z.object({ days: z.int().min(1).max(366).default(30).describe("Up to 366, ending today. Default 30") }),
  output: z.object({
    total: Totals,
    by_day: Breakdown,
    by_model: Breakdown,
    by_context: Breakdown,
    by_member: Breakdown,
    by_agent: Breakdown,
  }),
  async run(view, input) {
    const { db, actor } = view;
    const last = Date.parse(await today(view));
    const days = Array.from({ length: input.days }, (_, index) =>
      isoTime(last - (input.days - 1 - index) * DAY).slice(0, 10),
    );

    async function by(column: "day" | "model" | "context" | "member" | "agent") {
      const rows = await db
        .selectFrom("model_usage")
        .select(({ fn, ref }) => [ref(column).as("name"), ...SUMMED.map((summed) => fn.sum(summed).as(summed))])
        .where("day", ">=", days[0] ?? "")
        .where(column, "!=", "")
        .$if(!actor.isAdmin, (query) => query.where("member", "=", actor.name))
        .groupBy(column)
        .execute();
      return rows
        .map((row) => ({ name: row.name, ...sumOf([row]) }))
        .sort((a, b) => b.cost_usd - a.cost_usd || b.input_tokens - a.input_tokens);
    }

    const used = await by("day");
    return {
      total: sumOf(used),
      by_day: days.map((name) => ({ name, ...sumOf(used.filter((row) => row.name === name)) })),
      by_model: await by("model"),
      by_context: await by("context"),
      by_member: await by("member"),
      by_agent: await by("agent"),
    };
  },
});

const OpenRouterKey = z.object({
  data: z.object({ usage: z.number(), limit: z.number().nullish(), limit_remaining: z.number().nullish() }),
});

async function balanceAt({ fetch }: Services, { baseUrl, apiKey }: Profile) {
  const { status, body } = await fetch(`${baseUrl}/key`, { headers: { authorization: `Bearer ${apiKey}` } });
  if (status !== 200) throw new Error(`HTTP ${status}`);
  const { usage, limit, limit_remaining } = OpenRouterKey.parse(JSON.parse(body.toString())).data;
  return { used_usd: usage, limit_usd: limit ?? null, remaining_usd: limit_remaining ?? null };
}

export const getModelBalance = operation({
  name: "get_model_balance",
  summary:
    "Ask OpenRouter what the orchestrator's key has spent and has left. For any other provider the balance is null.",
  http: "POST /usage/balance",
  who: "admin",
  effect: "external",
  toolset: "assistant",
  input: z.object({}),
  output: z.object({
    balance: z
      .object({ used_usd: z.number(), limit_usd: z.number().nullable(), remaining_usd: z.number().nullable() })
      .nullable(),
  }),
  async run(session) {
    const profile = await profileOf(session, "orchestrator");
    if (!isOpenRouter(profile)) return { balance: null };
    const balance = await balanceAt(session.services, profile).catch((error) => {
      const why =
        error instanceof z.ZodError || error instanceof SyntaxError ? "its answer could not be read" : messageOf(error);
      throw new BusError("unavailable", `OpenRouter gave no balance (${why}). Check the key, or try again later.`);
    });
    return { balance };
  },
});
