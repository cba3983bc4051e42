import { randomBytes } from "node:crypto";
import { asBusError, type BusError, conflict, tooLong } from "#kernel";
import { applyEdit, type Edit, type Fields } from "#kernel/canvas";
import { type Change, validate } from "#runtime";
import { checkMay, editItem, type ItemPatch, mayEdit } from "#workspace/items";
import type { Canvas, CanvasKind } from "./kind.ts";
import { type ElementRow, liveElementsOf, putElements, sizeOf } from "./store.ts";

const MAX_ELEMENT_CHARS = 200_000;
const MAX_CANVAS_CHARS = 10_000_000;

/** Short, because a model reads and writes it. It need only be unique on one canvas. */
export const newElementId = () => randomBytes(6).toString("hex");

interface Options extends Pick<ItemPatch<unknown>, "title" | "visibility"> {
  /** Refuse it all if the canvas has changed since this version. */
  version?: number | undefined;
  /** Told of each element that cannot be stored, while the rest are. Without it, the first such fails the change. */
  onRefused?(id: string, error: BusError): void;
}

/** Merges edits into a canvas, in order, as its next version. Every change to an element comes through here. */
export async function mergeEdits(
  change: Change,
  kind: CanvasKind,
  canvas: Canvas,
  edits: readonly Edit[],
  { onRefused, ...patch }: Options = {},
): Promise<Canvas> {
  checkMay(mayEdit, change, kind, canvas);
  if (edits.length === 0) return editItem(change, kind, canvas, patch);

  const ids = [...new Set(edits.map(({ id }) => id))];
  const found = await liveElementsOf(change.db, canvas.id).select(["id", "state"]).where("id", "in", ids).execute();
  const stored = new Map(found.map(({ id, state }) => [id, state ?? ""]));
  const merged = new Map<string, Fields | undefined>(found.map(({ id, state }) => [id, JSON.parse(state ?? "")]));
  for (const edit of edits) merged.set(edit.id, applyEdit(merged.get(edit.id), edit));

  let size = await sizeOf(change.db, canvas.id);
  const rows: ElementRow[] = [];
  // Removals first, since they make room.
  for (const [id, fields] of [...merged].sort(([, a], [, b]) => Number(Boolean(a)) - Number(Boolean(b)))) {
    const before = stored.get(id);
    if (!fields && !before) continue;
    try {
      const content = fields ? contentOf(kind, id, fields) : { chars: 0, outline: null, state: null };
      const count = size.count + (fields ? 1 : 0) - (before ? 1 : 0);
      const chars = size.chars + content.chars - (before?.length ?? 0);
      if (count > kind.maxElements || chars > MAX_CANVAS_CHARS) throw full(kind);
      size = { count, chars };
      rows.push({ item_id: canvas.id, id, version: canvas.version + 1, ...content });
    } catch (thrown) {
      const error = asBusError(thrown);
      if (!onRefused || error.code === "internal") throw error;
      onRefused(id, error);
    }
  }
  await putElements(change.db, rows);
  return editItem(change, kind, canvas, { ...patch, data: { element_count: size.count }, isChangedElsewhere: true });
}

function contentOf(kind: CanvasKind, id: string, fields: Fields) {
  const element = kind.element.safeParse(fields).data ?? validate(kind.element, fields, [id]);
  const state = JSON.stringify(element);
  if (state.length > MAX_ELEMENT_CHARS)
    throw tooLong(`An element may be at most ${MAX_ELEMENT_CHARS} characters of JSON. Draw it in parts.`);
  return { chars: state.length, outline: JSON.stringify(kind.outline(element)), state };
}

const full = ({ noun, maxElements }: CanvasKind) =>
  conflict(
    `This ${noun} is full: it holds at most ${maxElements} elements and ${MAX_CANVAS_CHARS / 1e6} MB. Remove some, or start another.`,
  );
