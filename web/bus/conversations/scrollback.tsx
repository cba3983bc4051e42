import { useMutation } from "@tanstack/react-query";
import { ArrowDown } from "lucide-react";
import { type PropsWithChildren, useEffect, useLayoutEffect, useRef, useState } from "react";
import { Button } from "../../ui/button.tsx";
import { toastError } from "../../ui/toast.tsx";

const END_PX = 40;
const LOAD_AHEAD_PX = 400;

interface ScrollbackProps {
  loadOlder?(): Promise<void>;
  /** When this changes, as with the reader's own new message, the view goes to the end. */
  returnToEndFor?: number;
}

/**
 * Stays at the end while the reader is there, and otherwise holds their place as history loads above and news comes
 * below. It keeps the place itself, because a browser's own anchoring gives up at the very top.
 */
export function Scrollback({ loadOlder, returnToEndFor, children }: PropsWithChildren<ScrollbackProps>) {
  const view = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  /** A message in view, and how far down the content it was. Nothing means the end. */
  const place = useRef<{ message: HTMLElement; top: number }>(undefined);
  const [isAway, setAway] = useState(false);
  const older = useMutation({ mutationFn: loadOlder, onError: toastError });

  function keepPlace() {
    const [box, held] = [view.current, place.current];
    if (!box) return;
    if (!held) box.scrollTop = box.scrollHeight;
    else if (held.message.isConnected) {
      box.scrollTop += held.message.offsetTop - held.top;
      held.top = held.message.offsetTop;
    }
  }

  function goToEnd() {
    place.current = undefined;
    keepPlace();
  }

  const lastTop = useRef(0);
  function onScroll({ currentTarget: box }: { currentTarget: HTMLElement }) {
    const isAtEnd = box.scrollHeight - box.scrollTop - box.clientHeight < END_PX;
    // Only scrolling up leaves the end. A card that grows before this event arrives does not.
    const hasLeft = !isAtEnd && (place.current !== undefined || box.scrollTop < lastTop.current);
    lastTop.current = box.scrollTop;
    const messages = hasLeft ? [...box.querySelectorAll<HTMLElement>("[data-message]")] : [];
    const message = messages.find(({ offsetTop, offsetHeight }) => offsetTop + offsetHeight > box.scrollTop);
    place.current = message && { message, top: message.offsetTop };
    setAway(hasLeft);
    if (box.scrollTop < LOAD_AHEAD_PX && loadOlder && !older.isPending && !older.isError) older.mutate();
  }

  // biome-ignore lint/correctness/useExhaustiveDependencies: it reads only refs
  useLayoutEffect(() => {
    const observer = new ResizeObserver(keepPlace);
    for (const box of [view.current, content.current]) if (box) observer.observe(box);
    return () => observer.disconnect();
  }, []);

  // biome-ignore lint/correctness/useExhaustiveDependencies: it reads only refs
  useEffect(() => {
    if (returnToEndFor !== undefined) goToEnd();
  }, [returnToEndFor]);

  // It opens at the marker, if that is further up than the end shows.
  useEffect(() => {
    const box = view.current;
    if (!box) return;
    box.scrollTop = box.scrollHeight;
    lastTop.current = box.scrollTop;
    const marker = box.querySelector<HTMLElement>("[data-marker]");
    if (!marker || marker.offsetTop >= box.scrollTop) return;
    box.scrollTop = marker.offsetTop;
    place.current = { message: marker, top: marker.offsetTop };
  }, []);

  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      <div
        ref={view}
        role="log"
        aria-label="Messages"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        tabIndex={0}
        onScroll={onScroll}
        className="relative flex flex-1 flex-col overflow-y-auto -outline-offset-2 [overflow-anchor:none]"
      >
        <div ref={content} className="mx-auto mt-auto w-full max-w-4xl px-4 pb-4 md:px-6">
          {loadOlder && (
            <div className="py-4 text-center">
              <Button look="quiet" isPending={older.isPending} onPress={() => older.mutate()}>
                Show older messages
              </Button>
            </div>
          )}
          {children}
        </div>
      </div>
      {isAway && (
        <div className="absolute right-5 bottom-3 rounded-lg bg-raised shadow-float">
          <Button icon={ArrowDown} label="Go to the latest message" onPress={goToEnd} />
        </div>
      )}
    </div>
  );
}
