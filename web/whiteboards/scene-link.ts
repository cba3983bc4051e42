import { CaptureUpdateAction } from "@excalidraw/excalidraw";
import type { ExcalidrawImperativeAPI as Excalidraw } from "@excalidraw/excalidraw/types";
import { type Edit, editBetween, type Fields } from "#kernel/canvas";
import type { LiveCanvas } from "../canvas/live-canvas.ts";
import { type Element, elementFrom, fieldsOf, settled, stacked, succeeding } from "./elements.ts";

/** A line's points are measured from its place, so they are saved together. */
const WITH_POINTS = ["x", "y", "width", "height"];

/** Holds Excalidraw's scene and a canvas together. Only what this person changes in the scene becomes an edit. */
export class SceneLink {
  readonly #excalidraw: Excalidraw;
  readonly #canvas: LiveCanvas;
  /** Each element of the scene as it was last seen there. */
  readonly #seen = new Map<string, { nonce: number; fields: Fields | undefined }>();
  /** The state of each element of the canvas that the scene was last given. */
  readonly #given = new Map<string, Fields | undefined>();
  #isCapturing = false;
  #isBehind = false;

  constructor(excalidraw: Excalidraw, canvas: LiveCanvas) {
    this.#excalidraw = excalidraw;
    this.#canvas = canvas;
    this.#editsSinceSeen();
    this.#isBehind = true;
  }

  onSceneChange(): void {
    const present = new Set(this.#scene.map(({ id }) => id));
    const missing = [...this.#seen.keys()].filter((id) => !present.has(id));
    // Excalidraw drops a shape that was drawn too small to see. More are missing when a file has taken the scene's
    // place, and they are put back, so that opening a file adds to the board and erases nobody's work.
    const dropped = missing.length === 1 && present.size === this.#seen.size - 1 ? missing : [];
    for (const id of missing) for (const memory of [this.#seen, this.#given]) memory.delete(id);
    this.#send([...dropped.map((id) => ({ id, remove: true })), ...this.#editsSinceSeen()]);
    if (this.#isBehind || missing.length > 0) this.onCanvasChange();
  }

  onCanvasChange(): void {
    if (this.#isCapturing) return;
    // The scene can be a moment ahead of its last report.
    this.#send(this.#editsSinceSeen());

    const { newElement, editingTextElement, resizingElement, multiElement } = this.#excalidraw.getAppState();
    // Excalidraw holds on to the objects that a gesture is changing, so those are replaced when it ends.
    const busy = new Set([newElement, editingTextElement, resizingElement, multiElement].map((each) => each?.id));
    const before = this.#scene;
    const scene = new Map(before.map((element) => [element.id, element]));
    const { elements } = this.#canvas.replica;

    this.#isBehind = false;
    for (const id of new Set([...scene.keys(), ...elements.keys()])) {
      const [state, old] = [elements.get(id), scene.get(id)];
      if (this.#given.has(id) && this.#given.get(id) === state) continue;
      const differs = editBetween(id, this.#seen.get(id)?.fields, state) !== undefined;
      if (differs && busy.has(id)) {
        this.#isBehind = true;
        continue;
      }
      this.#given.set(id, state);
      const next = differs && ((state && elementFrom(id, state)) ?? (old && { ...old, isDeleted: true }));
      if (next) scene.set(id, succeeding(old, next));
    }

    const after = settled([...scene.values()], (id) => busy.has(id));
    if (after.every((element, index) => element === before[index])) return;
    // Others' changes are not this person's to undo.
    this.#excalidraw.updateScene({ elements: stacked(after), captureUpdate: CaptureUpdateAction.NEVER });
    this.#editsSinceSeen();
  }

  get #scene(): readonly Element[] {
    return this.#excalidraw.getSceneElementsIncludingDeleted();
  }

  /** Also takes the scene as seen. */
  #editsSinceSeen(): Edit[] {
    return this.#scene.flatMap((element) => {
      const seen = this.#seen.get(element.id);
      if (seen?.nonce === element.versionNonce) return [];
      const fields = fieldsOf(element);
      this.#seen.set(element.id, { nonce: element.versionNonce, fields });
      const edit = editBetween(element.id, seen?.fields, fields);
      if (edit?.set?.points) for (const name of WITH_POINTS) edit.set[name] = fields?.[name];
      return edit ?? [];
    });
  }

  #send(edits: Edit[]) {
    if (edits.length === 0) return;
    for (const { id } of edits) this.#given.delete(id);
    this.#isCapturing = true;
    this.#canvas.edit(...edits);
    this.#isCapturing = false;
  }
}
