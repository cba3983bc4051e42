import type { ReactNode } from "react";

/** A few headline numbers in one card, by their labels. */
export const Headline = ({ of }: { of: Record<string, ReactNode> }) => (
  <dl className="card grid grid-cols-2 gap-4 p-4 md:auto-cols-fr md:grid-flow-col md:grid-cols-none">
    {Object.entries(of).map(([label, value]) => (
      <div key={label}>
        <dt className="text-[13px] text-muted">{label}</dt>
        <dd className="text-lg font-semibold tracking-tight tabular-nums">{value}</dd>
      </div>
    ))}
  </dl>
);
