import type { PropsWithChildren, ReactNode } from "react";

/** Lanes side by side. On a phone they scroll, one at a time. */
export const Columns = ({ children }: PropsWithChildren) => (
  <div className="relative -mx-4 grid flex-1 auto-cols-[78%] grid-flow-col gap-2 overflow-x-auto px-4 max-md:snap-x max-md:scroll-px-4 md:mx-0 md:auto-cols-[minmax(11.5rem,1fr)] md:px-0">
    {children}
  </div>
);

type ColumnFrameProps = PropsWithChildren<{ label: string; icon?: ReactNode; count: number }>;

export const ColumnFrame = ({ label, icon, count, children }: ColumnFrameProps) => (
  <div className="flex min-w-0 snap-start flex-col rounded-xl bg-canvas inset-ring inset-ring-line">
    <h2 className="flex items-center gap-2 px-3 pt-2.5 pb-1 text-[13px] font-semibold">
      {icon}
      {label}
      <span className="font-normal text-muted tabular-nums">{count}</span>
    </h2>
    {children}
  </div>
);
