import { hasRoomFor } from "#assistant/runs";
import { MINUTE } from "#kernel";
import type { LoopSettings, StopReason } from "./schema.ts";

const MAX_UNSCORED_IN_A_ROW = 3;

export interface Played {
  number: number;
  score: number | null;
  charged_usd: number;
  /** What ended the loop before the round was through, or the agent's word that it can do no better. */
  ending?: "budget" | "error" | "converged" | undefined;
}

/** Of equals, the earliest. */
export const bestOf = <Round extends Pick<Played, "score">>(rounds: readonly Round[]) =>
  rounds.reduce<Round | undefined>(
    (best, round) => ((round.score ?? -1) > (best?.score ?? -1) ? round : best),
    undefined,
  );

/** Null if another round follows these. */
export function stopReasonAfter(loop: LoopSettings, rounds: readonly Played[], elapsedMs: number): StopReason | null {
  const best = bestOf(rounds)?.score ?? null;
  const unscored = rounds.length - 1 - rounds.findLastIndex(({ score }) => score !== null);
  const charges = rounds.map(({ charged_usd }) => charged_usd);
  const ending = rounds.at(-1)?.ending;

  if (best !== null && loop.target_score !== undefined && best >= loop.target_score) return "target_reached";
  if (ending) return ending;
  if (unscored >= MAX_UNSCORED_IN_A_ROW) return "error";
  if (rounds.length >= loop.max_iterations) return "max_iterations";
  if (!hasRoomFor(1, charges, loop.budget_usd)) return "budget";
  return elapsedMs >= loop.max_minutes * MINUTE ? "time" : null;
}
