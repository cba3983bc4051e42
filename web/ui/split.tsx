import { type CSSProperties, type PropsWithChildren, type ReactNode, useState } from "react";
import { Slider, SliderThumb, SliderTrack } from "react-aria-components";

const clamp = (percent: number) => Math.min(80, Math.max(20, percent));

interface SplitProps {
  /** Of the first pane. Its width is remembered by it. */
  name: string;
  /** Without one, the first pane has all the room. */
  side: ReactNode;
  showsSide: boolean;
  usualPercent?: number;
}

/** Two panes with a divider to drag. Where only one fits, `showsSide` chooses it. */
export function Split({ name, side, showsSide, usualPercent = 50, children }: PropsWithChildren<SplitProps>) {
  const remembered = `ab-${name}-width`;
  const [percent, setPercent] = useState(() => Number(localStorage.getItem(remembered) ?? usualPercent));
  const pane = "flex min-h-0 min-w-0 flex-col";
  return (
    <div
      style={{ "--first": `${percent}%` } as CSSProperties}
      className={`relative grid min-h-0 flex-1 has-data-dragging:[&_iframe]:pointer-events-none ${side ? "lg:grid-cols-[var(--first)_1fr]" : ""}`}
    >
      <div className={`${pane} ${side && showsSide ? "max-lg:hidden" : ""}`}>{children}</div>
      {side && (
        <>
          <div className={`${pane} lg:border-l ${showsSide ? "" : "max-lg:hidden"}`}>{side}</div>
          <Slider
            aria-label={`Width of the ${name}`}
            value={percent}
            onChange={(value) => setPercent(clamp(value))}
            onChangeEnd={(value) => localStorage.setItem(remembered, String(clamp(value)))}
            className="pointer-events-none absolute inset-0 max-lg:hidden"
          >
            <SliderTrack className="h-full">
              <SliderThumb className="pointer-events-auto top-1/2 h-full w-1.5 cursor-col-resize hover:bg-link/40 data-dragging:bg-link data-focus-visible:bg-link" />
            </SliderTrack>
          </Slider>
        </>
      )}
    </div>
  );
}

type SidePanelProps = PropsWithChildren<{ label: string; title: string; actions: ReactNode }>;

/** The second pane, with a header as high as the page's. */
export const SidePanel = ({ label, title, actions, children }: SidePanelProps) => (
  <section aria-label={label} className="flex min-h-0 flex-1 flex-col">
    <div className="flex h-14 shrink-0 items-center gap-1 border-b pr-3 pl-4 md:pl-6">
      <h2 className="min-w-0 flex-1 truncate text-[15px] font-semibold tracking-tight">{title}</h2>
      {actions}
    </div>
    {children}
  </section>
);
