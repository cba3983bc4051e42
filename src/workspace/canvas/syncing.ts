// How a page keeps its copy of a canvas: it sends its edits, then reads what has changed since its version.
import { z } from "zod";
import { JsonObject, Reset } from "#kernel";
import { operation } from "#runtime";
import { ItemRef, ItemShape, isUntrusted, presentItem } from "#workspace/items";
import { type CanvasKind, ElementId, requireCanvas } from "./kind.ts";
import { mergeEdits } from "./merging.ts";
import { elementsOf, liveElementsOf } from "./store.ts";

const MAX_EDITS = 1000;

const Fields = JsonObject;
const Edit = z.object({
  id: ElementId,
  create: Fields.optional().describe("The fields to start from, if the element is not there"),
  set: Fields.optional().describe("The fields that changed"),
  remove: z.boolean().optional(),
});

const common = { who: "member", toolset: "workspace", unlisted: true } as const;

export const syncing = (kinds: readonly CanvasKind[]) =>
  [
    operation({
      ...common,
      name: "get_canvas",
      summary: "Read the title, owner and version of a whiteboard or card wall, without its content.",
      http: "GET /canvases/:id",
      effect: "read",
      input: z.object({ id: ItemRef }),
      output: ItemShape,
      run: async (session, { id }) => presentItem(session, (await requireCanvas(session, kinds, id)).item),
    }),
    operation({
      ...common,
      name: "get_canvas_elements",
      summary: "Read the elements of a whiteboard or card wall as they are stored, or those changed after a version.",
      http: "GET /canvases/:id/elements",
      effect: "read",
      input: z.object({ id: ItemRef, after_version: z.int().min(1).optional() }),
      output: z.object({
        version: z.int(),
        elements: z.array(z.object({ id: z.string(), state: Fields.nullable().describe("Null if it was removed") })),
        reset: Reset,
        untrusted: z.boolean(),
      }),
      async run(session, { id, after_version }) {
        // Read before its elements, so that a save in between is read again and never missed.
        const { item } = await requireCanvas(session, kinds, id);
        // A version from the future was read before a backup was restored.
        const isWhole = after_version === undefined || after_version > item.version;
        const wanted = isWhole
          ? liveElementsOf(session.db, item.id)
          : elementsOf(session.db, item.id).where("version", ">", after_version);
        const rows = await wanted.select(["id", "state"]).orderBy("id").execute();
        return {
          version: item.version,
          elements: rows.map((row) => ({ id: row.id, state: JSON.parse(row.state ?? "null") })),
          ...(isWhole && after_version !== undefined && { reset: true as const }),
          untrusted: isUntrusted(session.actor, item),
        };
      },
    }),
    operation({
      ...common,
      name: "edit_canvas_elements",
      summary:
        "Merge edits into a whiteboard or card wall, field by field. An element that cannot be stored is listed in refused, and the rest are saved.",
      http: "POST /canvases/:id/edits",
      effect: "write",
      input: z.object({ id: ItemRef, edits: z.array(Edit).min(1).max(MAX_EDITS) }),
      output: z.object({ version: z.int(), refused: z.array(z.object({ id: z.string(), detail: z.string() })) }),
      async run(change, { id, edits }) {
        const { kind, item } = await requireCanvas(change, kinds, id);
        const refused: { id: string; detail: string }[] = [];
        const { version } = await mergeEdits(change, kind, item, edits, {
          onRefused: (element, { message }) => refused.push({ id: element, detail: message }),
        });
        return { version, refused };
      },
    }),
  ] as const;
