import { defineFeature } from "#runtime";
import { listBudgets, setBudget } from "./budget-operations.ts";
import { budgetDecisions } from "./budgets.ts";
import { getModelBalance, getUsage } from "./reports.ts";

export { BudgetSpent, checkBudgets, dollars } from "./budgets.ts";
export { type Account, recordUsage, type Spending } from "./ledger.ts";

export const usage = defineFeature({
  operations: [getUsage, getModelBalance, listBudgets, setBudget],
  reactions: [budgetDecisions],
});
