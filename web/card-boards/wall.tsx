import { Plus, SquareStack } from "lucide-react";
import { type MouseEvent, useMemo, useState, useSyncExternalStore } from "react";
import { CARD, type Card, inPriorityOrder, nextPlace } from "#kernel/canvas";
import { randomId } from "../api/random-id.ts";
import type { EditorProps } from "../canvas/canvas-page.tsx";
import { Cursors } from "../canvas/cursors.tsx";
import { Button } from "../ui/button.tsx";
import { Scroller } from "../ui/page.tsx";
import { Empty } from "../ui/states.tsx";
import { CardView } from "./card-view.tsx";
import { onWall, type Place } from "./dragging.ts";

/** Free room past the furthest card, to drag into. */
const MARGIN = 160;

function placeOf({ currentTarget, clientX, clientY }: MouseEvent): Place {
  const { left, top } = currentTarget.getBoundingClientRect();
  return { x: Math.round(clientX - left), y: Math.round(clientY - top) };
}

export function Wall({ canvas, peers, point }: EditorProps) {
  const elements = useSyncExternalStore(canvas.subscribe, () => canvas.replica.elements) as ReadonlyMap<string, Card>;
  const ranked = useMemo(() => inPriorityOrder([...elements].map(([id, card]) => ({ id, ...card }))), [elements]);
  // Not in order of rank: a card that moved in the document would lose the pointer and the focus.
  const cards = ranked.map(({ id }, index) => ({ id, rank: index + 1 })).sort((a, b) => (a.id < b.id ? -1 : 1));
  const [addedId, setAddedId] = useState<string>();

  function add(place: Place) {
    // By time, so that a new card lies on top.
    const id = `n${Date.now().toString(36)}${randomId()}`;
    canvas.edit({ id, create: { text: "", color: "yellow", ...onWall(place) } });
    setAddedId(id);
  }

  const reach = (side: keyof Place) => Math.max(0, ...ranked.map((card) => card[side])) + MARGIN;
  return (
    <>
      <Scroller label="Cards" className="size-full overflow-auto">
        {/* biome-ignore lint/a11y/noStaticElementInteractions: the button below does the same for a keyboard */}
        <div
          data-wall
          style={{ width: reach("x") + CARD.width, height: reach("y") + CARD.height }}
          className="relative min-h-full min-w-full bg-[radial-gradient(var(--color-edge)_1px,transparent_1px)] bg-size-[24px_24px] select-none"
          onDoubleClick={(event) => event.target === event.currentTarget && add(placeOf(event))}
          onPointerMove={(event) => point({ pointer: placeOf(event) })}
          onPointerLeave={() => point({ pointer: undefined })}
        >
          {cards.map(({ id, rank }) => (
            <CardView
              key={id}
              {...{ id, rank, point, edit: canvas.edit, card: elements.get(id) as Card }}
              isNew={id === addedId}
              heldBy={peers.find(({ selected }) => selected.includes(id))?.name}
            />
          ))}
          <Cursors peers={peers} />
        </div>
      </Scroller>
      {cards.length === 0 && (
        <div className="pointer-events-none absolute inset-x-0 top-1/5">
          <Empty icon={SquareStack} title="No cards yet">
            Double-click anywhere to add one. The higher a card is, the more it matters.
          </Empty>
        </div>
      )}
      <div className="absolute right-5 bottom-5 z-4">
        <Button look="primary" icon={Plus} onPress={() => add(nextPlace(ranked))}>
          Add a card
        </Button>
      </div>
    </>
  );
}
