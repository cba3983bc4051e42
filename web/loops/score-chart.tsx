import { type Round, scoreInWords } from "./words.tsx";

/** Beyond this many columns there is no room for a number on each. */
const MOST_LABELLED = 12;

interface ChartProps {
  rounds: Round[];
  /** Columns are kept free for the rounds that may still come. */
  columns: number;
  best: number | null;
  target: number | undefined;
}

export function ScoreChart({ rounds, columns, best, target }: ChartProps) {
  const isLabelled = columns <= MOST_LABELLED;
  return (
    <figure aria-label="Score by round" className="card p-4 pb-8 text-xs text-muted">
      <figcaption className="mb-6 flex justify-between">
        Score by round, out of 100
        {target !== undefined && (
          <span className="flex items-center gap-1.5">
            <span className="w-5 border-t border-dashed border-muted" /> Target {target}
          </span>
        )}
      </figcaption>
      <div className="relative h-40 border-b">
        {target !== undefined && (
          <div className="absolute inset-x-0 border-t border-dashed border-muted" style={{ bottom: `${target}%` }} />
        )}
        <ol className="grid h-full gap-0.5 md:gap-1" style={{ gridTemplateColumns: `repeat(${columns}, 1fr)` }}>
          {rounds.map(({ number, score }) => {
            const said = `Round ${number}: ${score === null ? "no score" : scoreInWords(score)}`;
            return (
              <li key={number} title={said} className="relative flex items-end justify-center">
                <span className="sr-only">{said}</span>
                <span
                  aria-hidden
                  style={{ height: `${score ?? 0}%` }}
                  className={`relative w-full max-w-14 rounded-t-[3px] ${number === best ? "bg-green" : "bg-green/40"}`}
                >
                  {(isLabelled || number === best) && (
                    <span className="absolute bottom-full left-1/2 mb-0.5 -translate-x-1/2 rounded bg-raised px-0.5 text-ink tabular-nums">
                      {scoreInWords(score)}
                    </span>
                  )}
                </span>
                {(isLabelled || number % 5 === 0) && (
                  <span aria-hidden className="absolute top-full mt-1">
                    {number}
                  </span>
                )}
              </li>
            );
          })}
        </ol>
      </div>
    </figure>
  );
}
