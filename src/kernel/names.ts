import { distance } from "fastest-levenshtein";
import { notFound } from "./errors.ts";
import { preview } from "./text.ts";

export const NAME_PATTERN = /^[a-z][a-z0-9_-]{0,63}$/;
export const NAME_RULE = "must start with a letter and hold at most 64 letters, digits, - and _";

/** Names resolve in any letter case, with or without `@` or `#`. */
export const canonicalName = (typed: string) => typed.trim().replace(/^[@#]/, "").toLowerCase();

const SUGGESTIONS = 5;

export function unknownName(what: string, name: string, known: readonly string[], advice = "") {
  const shown = preview(name, 64);
  const nearest = known
    .map((candidate) => ({ candidate, edits: distance(shown, candidate) }))
    .sort((a, b) => a.edits - b.edits)
    .slice(0, SUGGESTIONS)
    .map(({ candidate }) => candidate);
  const hint = nearest.length > 0 ? `Nearest: ${nearest.join(", ")}.` : "There are none yet.";
  return notFound(`No ${what} is named ${JSON.stringify(shown)}. ${hint} ${advice}`.trim());
}
