import { fileReview, onDecision } from "#bus/reviews";
import { BusError, SERVER } from "#kernel";
import { ADMINS, type Change, type Services, type View } from "#runtime";
import type { Flag } from "#storage";
import { today } from "#workspace/preferences";
import { spentIn } from "./ledger.ts";

/** No member can have this name. */
export const WORKSPACE = "(workspace)";

export interface BudgetRow {
  /** An agent's name, or `WORKSPACE`. */
  scope: string;
  max_cost_usd: number | null;
  max_tokens: number | null;
  /** The month that the two fields below are about. In any other they count as 0. */
  month: string | null;
  /** How often a person has granted the same amount again. */
  raises: number;
  was_reported: Flag;
}

declare module "#storage" {
  interface Tables {
    budgets: BudgetRow;
  }
}

export class BudgetSpent extends BusError {
  constructor(scope: string) {
    super(
      "paused",
      `${nameOf(scope)} has used up its budget for this month. An administrator can raise it under Usage.`,
    );
  }
}

const nameOf = (scope: string) => (scope === WORKSPACE ? "The workspace" : scope);
export const dollars = (amount: number) => `$${amount.toFixed(amount > 0 && amount < 0.1 ? 4 : 2)}`;

export async function standingOf(view: View, budget: BudgetRow) {
  const month = (await today(view)).slice(0, 7);
  const { raises, was_reported } = budget.month === month ? budget : { raises: 0, was_reported: 0 };
  const spent = await spentIn(view, month, budget.scope === WORKSPACE ? undefined : budget.scope);
  const reaches = (amount: number, limit: number | null) => limit !== null && amount >= limit * (1 + raises);
  const isSpent = reaches(spent.cost_usd, budget.max_cost_usd) || reaches(spent.tokens, budget.max_tokens);
  return { month, raises, spent, isSpent, wasReported: was_reported === 1 };
}

async function firstSpent(view: View, agent: string | undefined) {
  const scopes = [WORKSPACE, agent ?? WORKSPACE];
  for (const budget of await view.db
    .selectFrom("budgets")
    .selectAll()
    .where("scope", "in", scopes)
    .orderBy("scope")
    .execute()) {
    const standing = await standingOf(view, budget);
    if (standing.isSpent) return { scope: budget.scope, ...standing };
  }
  return undefined;
}

/** Comes before every model call, so only the calls that are under way can overshoot a budget. */
export async function checkBudgets(services: Services, agent: string | undefined): Promise<void> {
  const spent = await firstSpent(services.view(SERVER), agent);
  if (!spent) return;
  if (!spent.wasReported) await services.write(SERVER, (change) => report(change, agent));
  throw new BudgetSpent(spent.scope);
}

/** Asks once, however many runs are refused afterwards. */
async function report(change: Change, agent: string | undefined) {
  const found = await firstSpent(change, agent);
  if (!found || found.wasReported) return;
  const { scope, month, raises, spent } = found;
  await change.db.updateTable("budgets").set({ month, raises, was_reported: 1 }).where("scope", "=", scope).execute();
  change.emit("budget.spent", budgetEvent(scope));
  await fileReview(change, {
    kind: "budget",
    subject: scope,
    requested_by: agent ?? change.settings.OWNER_NAME,
    title: `${nameOf(scope)} has used up its budget for ${month}`,
    detail: `It has spent ${dollars(spent.cost_usd)} on ${spent.tokens.toLocaleString("en")} tokens. Its runs are stopped until the month ends or the budget is raised.`,
    choices: [
      { decision: "raise", label: "Allow as much again this month" },
      { decision: "keep", label: "Keep it stopped" },
    ],
  });
}

export const budgetEvent = (scope: string) => ({ subject: scope, audience: [ADMINS] });

export const budgetDecisions = onDecision("budget", async ({ db, emit }, { subject }, { decision }) => {
  if (decision !== "raise") return;
  await db
    .updateTable("budgets")
    .set((row) => ({ raises: row("raises", "+", 1), was_reported: 0 }))
    .where("scope", "=", subject)
    .execute();
  emit("budget.raised", budgetEvent(subject));
});
