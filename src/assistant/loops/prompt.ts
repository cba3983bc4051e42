import { LOOP_DONE } from "#assistant/tools";
import { fence } from "#kernel";
import { bestOf } from "./rules.ts";
import type { LoopSettings } from "./schema.ts";
import type { RoundRow } from "./store.ts";

type Earlier = Pick<RoundRow, "number" | "score" | "remarks" | "candidate">;

const recall = (title: string, { number, score, remarks, candidate }: Earlier) =>
  [
    `# ${title}`,
    `Round ${number} ${score === null ? "got no score" : `scored ${score}`}.`,
    candidate && fence(candidate),
    remarks && `The scorer's remarks:\n${fence(remarks)}`,
  ]
    .filter(Boolean)
    .join("\n\n");

/** Each round is a fresh run, shown only the best and the last candidate, so the prompt does not grow with the rounds. */
export function promptAfter({ goal, rubric, max_iterations, target_score }: LoopSettings, rounds: readonly Earlier[]) {
  const [best, last] = [bestOf(rounds), rounds.at(-1)];
  const aim = target_score === undefined ? "" : ` The aim is ${target_score}.`;
  return [
    `This is round ${rounds.length + 1} of at most ${max_iterations} of work on a goal. Answer with one whole candidate and nothing else: your answer is scored as it stands, from 0 to 100.${aim} If you see no way to improve on it in a further round, call ${LOOP_DONE} before you answer.`,
    `# Goal\n\n${goal}`,
    rubric && `# Rubric\n\n${rubric}`,
    best && recall("The best candidate so far", best),
    last && last !== best && recall("Your last candidate", last),
  ]
    .filter(Boolean)
    .join("\n\n");
}
