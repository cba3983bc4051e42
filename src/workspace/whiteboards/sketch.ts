import { randomInt } from "node:crypto";
import { generateKeyBetween } from "fractional-indexing";
import { notFound, preview } from "#kernel";
import type { Edit, Fields } from "#kernel/canvas";
import { fold } from "#workspace/items";
import { isConnector, type Placed } from "./element.ts";
import { centredOn, type Point } from "./geometry.ts";
import { type Lettering, LINE_HEIGHT } from "./lettering.ts";

export const INK = "#1e1e1e";
const EXCALIFONT = 5;
export const TEXT_STYLE = { fontFamily: EXCALIFONT, lineHeight: LINE_HEIGHT, textAlign: "left", verticalAlign: "top" };

/** A whiteboard while one call draws on it, and the edits so far. */
export class Sketch {
  readonly edits: Edit[] = [];
  readonly #elements: Map<string, Placed>;
  #topIndex: string | null;

  constructor(elements: readonly Placed[]) {
    this.#elements = new Map(elements.map((element) => [element.id, element]));
    this.#topIndex = elements.reduce((top, { index = "" }) => (index > top ? index : top), "") || null;
  }

  get all(): Placed[] {
    return [...this.#elements.values()];
  }

  find(id: string | undefined): Placed | undefined {
    return id === undefined ? undefined : this.#elements.get(id);
  }

  labelOf(id: string): Placed | undefined {
    return this.all.find(({ container }) => container === id);
  }

  /** Takes its label with it, and the arrows that end on it. */
  remove(id: string): void {
    if (!this.#elements.delete(id)) return;
    this.edits.push({ id, remove: true });
    for (const each of this.all) if ([each.container, each.from, each.to].includes(id)) this.remove(each.id);
  }

  clear(): void {
    for (const id of this.#elements.keys()) this.edits.push({ id, remove: true });
    this.#elements.clear();
  }

  /** Sets an element's fields. One that is new starts from `style`, on top of all others. */
  put(id: string, style: Fields, fields: Fields): void {
    const set = Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
    if (this.#elements.has(id)) return void this.edits.push({ id, set });
    this.#topIndex = generateKeyBetween(this.#topIndex, null);
    // The seed makes its strokes wobble the same way on every page.
    const create = { index: this.#topIndex, seed: randomInt(1, 2 ** 31), strokeColor: INK, ...style };
    this.edits.push({ id, create, set });
  }

  /** Without `lettering`, the label that is there moves. */
  putLabel(containerId: string, lettering: Lettering | undefined, centre: Point, ink?: string): void {
    const old = this.labelOf(containerId);
    const size = lettering ?? old?.box;
    if (!size || lettering?.originalText === "") return;
    const style = { ...TEXT_STYLE, type: "text", containerId, textAlign: "center", verticalAlign: "middle" };
    this.put(old?.id ?? `${containerId}:label`, style, { ...lettering, ...centredOn(centre, size), strokeColor: ink });
  }

  /** What an arrow can end on, with its words. */
  get targets() {
    const labels = new Map(this.all.map(({ container, text }) => [container, text]));
    return this.all
      .filter((each) => !isConnector(each) && each.type !== "freedraw" && !this.find(each.container))
      .map((each) => ({ ...each, words: labels.get(each.id) ?? each.text ?? "" }));
  }
}

/** By id, or else by its words. */
export function targetNamed<Target extends { id: string; words: string }>(targets: Target[], name: string): Target {
  const byId = targets.find(({ id }) => id === name);
  const [first, second] = byId ? [byId] : targets.filter(({ words }) => fold(words) === fold(name));
  if (first && !second) return first;
  const problem = first ? "More than one shape has the label" : "No shape has the id or label";
  throw notFound(`${problem} ${preview(name, 60)}. Give each shape an id, and use those in from and to.`);
}
