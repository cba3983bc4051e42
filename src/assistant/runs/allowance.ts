import type { Db } from "#storage";
import type { Step } from "./steps.ts";

/** Many endpoints report no price. Counted as nothing, their calls would never use up an allowance. */
const UNPRICED_CALL_USD = 0.05;

/** What a model call counts for against an allowance. */
export const chargeFor = (costUsd: number) => costUsd || UNPRICED_CALL_USD;

/** To a billionth, so that twenty times five cents is a dollar. */
export const sumOf = (amounts: readonly number[]) =>
  Math.round(amounts.reduce((sum, amount) => sum + amount, 0) * 1e9) / 1e9;

const chargesIn = (steps: readonly Pick<Step, "kind" | "cost_usd">[]) =>
  steps.map(({ kind, cost_usd = 0 }) => (kind === "model" ? chargeFor(cost_usd) : cost_usd));

/** No price is known before its call, so each is expected to cost what the dearest so far did. */
export const hasRoomFor = (count: number, charges: readonly number[], allowanceUsd: number) =>
  sumOf(charges) < allowanceUsd && sumOf([...charges, count * Math.max(0, ...charges)]) <= allowanceUsd;

export const allowsCalls = (count: number, steps: readonly Step[], allowanceUsd: number | undefined) =>
  allowanceUsd === undefined || hasRoomFor(count, chargesIn(steps), allowanceUsd);

/** What a run counted for against its allowance, and which tools it called. Arguments are as its trace shows them. */
export async function conductOf(db: Db, runId: string) {
  const steps = await db
    .selectFrom("run_steps")
    .select(["kind", "name", "state", "input", "cost_usd"])
    .where("run_id", "=", runId)
    .orderBy("number")
    .execute();
  const calls = steps.filter(({ kind }) => kind === "tool").map(({ name, state, input }) => ({ name, state, input }));
  return { charged_usd: sumOf(chargesIn(steps)), calls };
}
