import { type CSSProperties, type PropsWithChildren, type ReactNode, useState } from "react";
import { Slider, SliderThumb, SliderTrack } from "react-aria-components";

const REMEMBERED = "ab-editor-width";
const clamp = (percent: number) => Math.min(80, Math.max(20, percent));

/** Two panes with a divider to drag. Where only one fits, `showsSide` chooses it. */
export function Split({ side, showsSide, children }: PropsWithChildren<{ side: ReactNode; showsSide: boolean }>) {
  const [percent, setPercent] = useState(() => Number(localStorage.getItem(REMEMBERED) ?? 50));
  const pane = "flex min-h-0 min-w-0 flex-col";
  return (
    <div
      style={{ "--first": `${percent}%` } as CSSProperties}
      className="relative grid min-h-0 flex-1 has-data-dragging:[&_iframe]:pointer-events-none lg:grid-cols-[var(--first)_1fr]"
    >
      <div className={`${pane} ${showsSide ? "max-lg:hidden" : ""}`}>{children}</div>
      <div className={`${pane} lg:border-l ${showsSide ? "" : "max-lg:hidden"}`}>{side}</div>
      <Slider
        aria-label="Width of the editor"
        value={percent}
        onChange={(value) => setPercent(clamp(value))}
        onChangeEnd={(value) => localStorage.setItem(REMEMBERED, String(clamp(value)))}
        className="pointer-events-none absolute inset-0 max-lg:hidden"
      >
        <SliderTrack className="h-full">
          <SliderThumb className="pointer-events-auto top-1/2 h-full w-1.5 cursor-col-resize hover:bg-link/40 data-dragging:bg-link data-focus-visible:bg-link" />
        </SliderTrack>
      </Slider>
    </div>
  );
}
