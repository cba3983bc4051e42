import { useLayoutEffect, useRef, useState } from "react";

export const ROW_HEIGHT = 32;
export const GUTTER = 72;
/** No browser lays out an element much taller. Beyond it, a pixel of scrolling stands for more than one. */
const MAX_HEIGHT = 16_000_000;
const SPARE_ROWS = 8;

/** Which of `count` rows are in sight below a sticky header, and where each stands. */
export function useViewport(count: number) {
  const ref = useRef<HTMLDivElement>(null);
  const [{ top, height }, setBox] = useState({ top: 0, height: 0 });

  useLayoutEffect(() => {
    const scroller = ref.current as HTMLDivElement;
    const measure = () => setBox({ top: scroller.scrollTop, height: scroller.clientHeight - ROW_HEIGHT });
    const observer = new ResizeObserver(measure);
    observer.observe(scroller);
    scroller.addEventListener("scroll", measure);
    measure();
    return () => {
      observer.disconnect();
      scroller.removeEventListener("scroll", measure);
    };
  }, []);

  const fullHeight = count * ROW_HEIGHT;
  const scale = fullHeight > MAX_HEIGHT ? (fullHeight - height) / (MAX_HEIGHT - height) : 1;
  const passed = top * scale;

  return {
    ref,
    height: Math.min(fullHeight, MAX_HEIGHT),
    first: Math.max(0, Math.floor(passed / ROW_HEIGHT) - SPARE_ROWS),
    last: Math.min(count - 1, Math.ceil((passed + height) / ROW_HEIGHT) + SPARE_ROWS),
    rowsInSight: Math.max(1, Math.floor(height / ROW_HEIGHT) - 1),
    topOf: (index: number) => Math.round(index * ROW_HEIGHT - passed + top),

    reveal(index: number, left: number, width: number) {
      const scroller = ref.current as HTMLDivElement;
      const within = (value: number, least: number, most: number) => Math.min(Math.max(value, least), most);
      const [least, most] = [(index + 1) * ROW_HEIGHT - height, index * ROW_HEIGHT].map((edge) => edge / scale) as [
        number,
        number,
      ];
      scroller.scrollTo({
        top: within(scroller.scrollTop, Math.ceil(least), Math.floor(most)),
        left: within(scroller.scrollLeft, left + width - scroller.clientWidth, left - GUTTER),
      });
    },
  };
}
