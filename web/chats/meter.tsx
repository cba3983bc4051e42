import { useHostedAgents } from "../runs/no-model.tsx";
import { Meter } from "../ui/meter.tsx";
import { useLimits } from "./chat.ts";

const compact = new Intl.NumberFormat("en", { notation: "compact" });

export function shareInWords(tokens: number, window: number): string {
  const percent = (tokens / window) * 100;
  return percent > 0 && percent < 1 ? "<1%" : `${Math.round(percent)}%`;
}

/** How much of the model's window so many tokens fill, and whether a run is given them all. */
export function ContextMeter({ tokens }: { tokens: number }) {
  const limits = useLimits();
  const model = useHostedAgents().data?.model;
  if (!limits || !model) return null;
  const { context_tokens, collection_tokens } = limits;
  const isCut = tokens > collection_tokens;
  return (
    <span
      title={`About ${compact.format(tokens)} of ${compact.format(context_tokens)} tokens`}
      className={`flex items-center gap-2 text-xs ${isCut ? "text-warn" : "text-muted"}`}
    >
      <span className="w-12 shrink-0">
        <Meter share={tokens / context_tokens} tone={isCut ? "warn" : "good"} />
      </span>
      <span>
        {shareInWords(tokens, context_tokens)} of the model's window
        {isCut &&
          `. About ${compact.format(collection_tokens)} of its ${compact.format(tokens)} tokens are read at once`}
      </span>
    </span>
  );
}
