// OpenRouter streams a model's reasoning as `reasoning_details`, and wants them back with the results of its calls.
// They carry signatures without which Gemini refuses to go on. The SDK neither reads nor sends them.
import { z } from "zod";

const Detail = z.object({ type: z.string() }).catchall(z.json());
export type ReasoningDetail = z.output<typeof Detail>;

/** The field that comes in pieces, by type. An encrypted detail comes whole. */
const STREAMED: Record<string, string> = { "reasoning.text": "text", "reasoning.summary": "summary" };
/** Also what a detail without a format has. */
const CLAUDE = "anthropic-claude-v1";

export function addDetails(details: ReasoningDetail[], pieces: unknown[]): void {
  for (const piece of pieces.flatMap((each) => Detail.safeParse(each).data ?? [])) {
    const last = details.at(-1);
    const field = STREAMED[piece.type];
    if (field && last?.type === piece.type && last.index === piece.index && !last.signature) {
      const filled = Object.fromEntries(Object.entries(piece).filter(([, value]) => value !== null));
      Object.assign(last, filled, { [field]: `${last[field] ?? ""}${piece[field] ?? ""}` });
    } else details.push(piece);
  }
}

/**
 * What of a turn's reasoning goes back with it. None of Claude's does: it is refused without its signature, and with it
 * once the tools or earlier messages have changed, as they do in a run.
 */
export function reasoningToReturn(reasoning: string, details: readonly ReasoningDetail[]) {
  const reasoningDetails = details.filter(({ format }) => (format ?? CLAUDE) !== CLAUDE);
  if (reasoningDetails.length > 0) return { reasoning, reasoningDetails };
  return { reasoning: details.length > 0 ? "" : reasoning };
}
