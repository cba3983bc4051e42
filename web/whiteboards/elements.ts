// Between an element as it is stored and as Excalidraw holds it.
import { restoreElements } from "@excalidraw/excalidraw";
import type { ExcalidrawElement } from "@excalidraw/excalidraw/element/types";
import type { Fields } from "#kernel/canvas";
import { isStoredImage } from "./images.ts";

export type Element = ExcalidrawElement;

/** Undefined for what is not on the board: it was deleted, or is an image that is still on its way. */
export function fieldsOf(element: Element): Fields | undefined {
  const { id, version, versionNonce, updated, isDeleted, boundElements, ...fields } = element;
  if (isDeleted || (element.type === "image" && !isStoredImage(element.fileId))) return undefined;
  return structuredClone(fields);
}

const lettersOf = (text: unknown) => String(text).replace(/\s/g, "");

/** Fills in what a script or an agent left out. */
export function elementFrom(id: string, state: Fields): Element | undefined {
  const fields: Fields = { ...structuredClone(state), id, isDeleted: false, boundElements: [] };
  // Someone rewrapped the old words while another wrote new ones.
  if (state.originalText && lettersOf(state.originalText) !== lettersOf(state.text)) fields.text = state.originalText;
  return restoreElements([fields as Element], null)[0];
}

/** As the next version of the element, which is how Excalidraw knows to draw it again. */
export const succeeding = (old: Element | undefined, next: Element): Element => ({
  ...next,
  version: (old?.version ?? 0) + 1,
  versionNonce: Math.floor(Math.random() * 2 ** 31),
});

const orderOf = ({ index, id }: Element) => `${index} ${id}`;
export const stacked = (elements: Element[]) => elements.sort((a, b) => (orderOf(a) < orderOf(b) ? -1 : 1));

function heldBy(element: Element) {
  if (element.type === "text") return [element.containerId];
  return element.type === "arrow" ? [element.startBinding?.elementId, element.endBinding?.elementId] : [];
}

/**
 * Works out what follows from other elements: which labels and arrows hold on to each, and where a label stands. Were
 * those taken as stored, two people who join arrows to one shape would each undo the other's.
 */
export function settled(elements: Element[], isBusy: (id: string) => boolean): Element[] {
  const live = new Map(elements.filter(({ isDeleted }) => !isDeleted).map((element) => [element.id, element]));
  const holders = new Map<unknown, { id: string; type: "text" | "arrow" }[]>();
  for (const element of live.values())
    for (const held of new Set(heldBy(element)))
      if (held) holders.set(held, [...(holders.get(held) ?? []), { id: element.id, type: element.type as "text" }]);

  const idsOf = (bound: Element["boundElements"]) => String(bound?.map(({ id }) => id).sort() ?? "");
  return elements.map((element) => {
    if (element.isDeleted || isBusy(element.id)) return element;
    const boundElements = holders.get(element.id) ?? [];
    const { x, y } = centredLabel(element, live) ?? element;
    const isInPlace = Math.hypot(x - element.x, y - element.y) < 2;
    if (isInPlace && idsOf(boundElements) === idsOf(element.boundElements)) return element;
    return succeeding(element, { ...element, x, y, boundElements });
  });
}

function centredLabel(label: Element, live: Map<string, Element>) {
  if (label.type !== "text" || label.textAlign !== "center" || label.verticalAlign !== "middle") return undefined;
  const shape = live.get(label.containerId ?? "");
  if (!shape || shape.type === "arrow") return undefined;
  return { x: shape.x + (shape.width - label.width) / 2, y: shape.y + (shape.height - label.height) / 2 };
}
