import type { Change, View } from "#runtime";
import { today } from "#workspace/preferences";

/** Whose account a model call goes on. */
export interface Account {
  /** What it was for: a run's trigger. */
  context: string;
  member: string;
  agent?: string | undefined;
}

export interface Spending {
  input_tokens: number;
  output_tokens: number;
  cost_usd: number;
}

declare module "#storage" {
  interface Tables {
    /** Running totals, so that neither a report nor a budget reads a row for each call. `agent` may be empty. */
    model_usage: Spending &
      Record<"day" | "agent" | "model" | "context" | "member", string> & { calls: number; unpriced_calls: number };
  }
}

export async function recordUsage(
  change: Change,
  { context, member, agent = "" }: Account,
  { model, isPriced, input_tokens, output_tokens, cost_usd }: Spending & { model: string; isPriced: boolean },
): Promise<void> {
  const added = { calls: 1, unpriced_calls: isPriced ? 0 : 1, input_tokens, output_tokens, cost_usd };
  const columns = Object.keys(added) as (keyof typeof added)[];
  await change.db
    .insertInto("model_usage")
    .values({ day: await today(change), agent, model, context, member, ...added })
    .onConflict((conflict) =>
      conflict
        .columns(["day", "agent", "model", "context", "member"])
        .doUpdateSet((row) =>
          Object.fromEntries(columns.map((name) => [name, row(`model_usage.${name}`, "+", added[name])])),
        ),
    )
    .execute();
}

/** In a month such as `2027-01`, by one agent or by all. */
export async function spentIn({ db }: View, month: string, agent: string | undefined) {
  const sums = await db
    .selectFrom("model_usage")
    .select(({ fn, eb }) => [
      fn.sum("cost_usd").as("cost"),
      fn.sum(eb("input_tokens", "+", eb.ref("output_tokens"))).as("tokens"),
    ])
    .where("day", ">=", `${month}-01`)
    .where("day", "<=", `${month}-31`)
    .$if(agent !== undefined, (query) => query.where("agent", "=", agent ?? ""))
    .executeTakeFirstOrThrow();
  return { cost_usd: Number(sums.cost), tokens: Number(sums.tokens) };
}
