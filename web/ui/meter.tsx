const FILLS = { good: "bg-green", warn: "bg-amber", bad: "bg-red" };

export const asPercent = (share: number) => `${Math.min(1, share || 0) * 100}%`;

/** A share between 0 and 1, as a bar. It is only a picture: the words beside it give the number. */
export const Meter = ({ share, tone = "good" }: { share: number; tone?: keyof typeof FILLS }) => (
  <span aria-hidden className="block h-1.5 overflow-clip rounded-full bg-line">
    <span
      style={{ width: asPercent(share) }}
      className={`block h-full rounded-full ${share > 0 ? "min-w-1" : ""} ${FILLS[tone]}`}
    />
  </span>
);
