import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { JsonObject } from "#kernel";
import { type Change, operation, validate } from "#runtime";
import {
  createItem,
  editItem,
  Filing,
  fileItem,
  ItemRef,
  ItemShape,
  LISTED_COLUMNS,
  Listing,
  matchingItems,
  Page,
  pageOfItems,
  presentItem,
  presentItems,
  requireItem,
  Sharing,
  Title,
  Version,
} from "#workspace/items";
import { widget } from "./kind.ts";
import { settled } from "./reading.ts";
import { Definition, Spec } from "./spec.ts";

const COMMON = { who: "member", toolset: "workspace", argumentAliases: { kind: "type" } } as const;
const MAX_POSITION = 1e9;

const Widget = ItemShape.extend({ ...Definition.shape, spec: Spec, position: z.number() });

const Placing = {
  position: z.number().min(-MAX_POSITION).max(MAX_POSITION).optional().describe("Lower comes first. A new one is last"),
  visibility: Sharing.describe("private (the default) is on its owner's Home alone, workspace on everyone's"),
  ...Filing,
};

async function lastPosition({ db }: Change): Promise<number> {
  const last = await db
    .selectFrom("items")
    .select("position")
    .where("kind", "=", widget.name)
    .where("archived_at", "is", null)
    .orderBy("position", "desc")
    .limit(1)
    .executeTakeFirst();
  return Math.floor(last?.position ?? 0) + 1;
}

export const createWidget = operation({
  ...COMMON,
  name: "create_widget",
  summary:
    "Add a live number, list or chart to the Home page. Each viewer gets figures from what they may see. " +
    "An agent has no Home of its own: for people to see your widget, give it the visibility workspace.",
  http: "POST /widgets",
  effect: "write",
  creates: true,
  input: z.object({ title: Title, ...Definition.shape, ...Placing }),
  output: Widget,
  async run(change, { title, type, source, spec, position, visibility, ...filing }) {
    const definition = await settled(change, { type, source, spec });
    const data = { ...definition, position: position ?? (await lastPosition(change)) };
    const item = await createItem(change, widget, { title, data, visibility });
    await fileItem(change, widget, item, filing);
    return presentItem(change, item);
  },
});

export const updateWidget = operation({
  ...COMMON,
  name: "update_widget",
  summary: "Change or move a widget. What you leave out stays as it is.",
  http: "PATCH /widgets/:id",
  effect: "write",
  input: z.object({
    id: ItemRef,
    title: Title.optional(),
    type: Definition.shape.type.optional(),
    source: Definition.shape.source.optional(),
    spec: JsonObject.optional().describe("As in create_widget. It replaces the whole spec"),
    ...Placing,
    version: Version,
  }),
  output: Widget,
  async run(change, { id, title, type, source, spec, position, visibility, version, ...filing }) {
    const before = await requireItem(change, widget, id);
    const old = Definition.parse(before.data);
    const asked = {
      type: type ?? old.type,
      source: source ?? old.source,
      spec: spec ? validate(Spec, spec, ["spec"]) : old.spec,
    };
    // One whose source is gone or hidden can still be renamed and moved.
    const definition = isDeepStrictEqual(asked, old) ? old : await settled(change, asked);
    const item = await editItem(change, widget, before, {
      title,
      data: { ...definition, position },
      visibility,
      version,
    });
    await fileItem(change, widget, item, filing);
    return presentItem(change, item);
  },
});

export const getWidget = operation({
  ...COMMON,
  name: "get_widget",
  summary: "Read one widget's specification.",
  http: "GET /widgets/:id",
  effect: "read",
  unlisted: true,
  input: z.object({ id: ItemRef }),
  output: Widget,
  run: async (view, { id }) => presentItem(view, await requireItem(view, widget, id)),
});

export const listWidgets = operation({
  ...COMMON,
  name: "list_widgets",
  summary: "List widgets with their specifications, in the order of the Home page.",
  http: "GET /widgets",
  effect: "read",
  input: z.object({ on_home: z.boolean().default(false).describe("Only your own and shared ones"), ...Listing }),
  output: z.object({ widgets: z.array(Widget), ...Page }),
  async run(session, { on_home, ...listing }) {
    // An administrator may see everyone's, and wants no more of them on Home than anyone else.
    const viewer = on_home ? { ...session, actor: { ...session.actor, isAdmin: false } } : session;
    const { query } = await matchingItems(viewer, [widget], listing);
    const ordered = query.select(LISTED_COLUMNS).orderBy("position").orderBy("id");
    const { rows, ...page } = await pageOfItems(session, widget, ordered, listing, presentItems);
    return { widgets: rows, ...page };
  },
});
