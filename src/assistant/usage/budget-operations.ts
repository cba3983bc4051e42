import { z } from "zod";
import { requireMember } from "#bus/members";
import { withdrawReview } from "#bus/reviews";
import { invalid, Name } from "#kernel";
import { operation, type View } from "#runtime";
import { type BudgetRow, budgetEvent, standingOf, WORKSPACE } from "./budgets.ts";

const common = { who: "admin", toolset: "assistant" } as const;

const Budget = z.object({
  agent: z.string().nullable().describe("Null for the whole workspace"),
  max_cost_usd: z.number().nullable(),
  max_tokens: z.int().nullable(),
  month: z.string(),
  raises: z.int().describe("How often the same amount was granted again this month"),
  spent: z.object({ cost_usd: z.number(), tokens: z.int() }),
  is_spent: z.boolean(),
});

const unlimited = (scope: string): BudgetRow => ({
  scope,
  max_cost_usd: null,
  max_tokens: null,
  month: null,
  raises: 0,
  was_reported: 0,
});

async function present(view: View, budget: BudgetRow): Promise<z.input<typeof Budget>> {
  const { isSpent, ...standing } = await standingOf(view, budget);
  return { ...budget, ...standing, agent: budget.scope === WORKSPACE ? null : budget.scope, is_spent: isSpent };
}

export const listBudgets = operation({
  ...common,
  name: "list_budgets",
  summary: "List the monthly budgets of the workspace and of each hosted agent, with what each has spent.",
  http: "GET /budgets",
  effect: "read",
  input: z.object({}),
  output: z.object({ budgets: z.array(Budget) }),
  async run(view) {
    const { db } = view;
    const set = await db.selectFrom("budgets").selectAll().execute();
    const agents = await db
      .selectFrom("members")
      .select("name")
      .where("type", "=", "hosted")
      .where("revoked_at", "is", null)
      .orderBy("name")
      .execute();
    const budgets = [];
    for (const scope of [WORKSPACE, ...agents.map(({ name }) => name)]) {
      budgets.push(await present(view, set.find((budget) => budget.scope === scope) ?? unlimited(scope)));
    }
    return { budgets };
  },
});

export const setBudget = operation({
  ...common,
  name: "set_budget",
  summary: "Set what a hosted agent, or the whole workspace, may spend in a month. A limit that is left out is lifted.",
  http: "PUT /budgets",
  effect: "write",
  input: z.object({
    agent: Name.optional().describe("Default: the whole workspace"),
    max_cost_usd: z.number().min(0).max(1e9).optional(),
    max_tokens: z.int().min(0).optional().describe("For a model that reports no price"),
  }),
  output: Budget,
  async run(change, { agent, max_cost_usd = null, max_tokens = null }) {
    if (agent && (await requireMember(change.db, agent)).type !== "hosted") {
      throw invalid(`${agent} does not run here, so it spends nothing. Name a hosted agent.`);
    }
    const budget = { ...unlimited(agent ?? WORKSPACE), max_cost_usd, max_tokens };
    await change.db
      .insertInto("budgets")
      .values(budget)
      .onConflict((conflict) => conflict.column("scope").doUpdateSet(budget))
      .execute();
    await withdrawReview(change, "budget", budget.scope);
    change.emit("budget.set", budgetEvent(budget.scope));
    return present(change, budget);
  },
});
