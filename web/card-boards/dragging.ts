import { type KeyboardEvent, type PointerEvent, useRef } from "react";
import { CARD, WALL_SIZE } from "#kernel/canvas";

export type Place = { x: number; y: number };

const within = (value: number) => Math.min(Math.max(Math.round(value), 0), WALL_SIZE);
export const onWall = ({ x, y }: Place): Place => ({ x: within(x), y: within(y) });

const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** Measured from the wall, which may scroll during a drag. */
function pointerOf({ currentTarget, clientX, clientY }: PointerEvent): Place {
  const { left = 0, top = 0 } = currentTarget.closest("[data-wall]")?.getBoundingClientRect() ?? {};
  return { x: clientX - left, y: clientY - top };
}

/** Handlers for a card's handle. The arrow keys move it too, and with Shift by a whole card. */
export function useDragging(place: Place, moveTo: (place: Place) => void) {
  const grip = useRef<Place>(undefined);
  function move(handle: Element, to: Place) {
    moveTo(onWall(to));
    requestAnimationFrame(() => handle.parentElement?.scrollIntoView({ block: "nearest", inline: "nearest" }));
  }
  return {
    onPointerDown(event: PointerEvent<HTMLElement>) {
      if (event.button !== 0) return;
      const { x, y } = pointerOf(event);
      grip.current = { x: x - place.x, y: y - place.y };
      event.currentTarget.setPointerCapture(event.pointerId);
      event.currentTarget.focus({ preventScroll: true });
    },
    onPointerMove(event: PointerEvent) {
      if (!grip.current) return;
      const { x, y } = pointerOf(event);
      move(event.currentTarget, { x: x - grip.current.x, y: y - grip.current.y });
    },
    onLostPointerCapture() {
      grip.current = undefined;
    },
    onKeyDown(event: KeyboardEvent) {
      const [dx, dy] = ARROWS[event.key] ?? [];
      if (dx === undefined || dy === undefined) return;
      event.preventDefault();
      const step = (length: number) => CARD.gap + (event.shiftKey ? length : 0);
      move(event.currentTarget, { x: place.x + dx * step(CARD.width), y: place.y + dy * step(CARD.height) });
    },
  };
}
