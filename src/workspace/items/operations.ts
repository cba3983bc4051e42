import { z } from "zod";
import { Id, invalid } from "#kernel";
import { type Change, operation } from "#runtime";
import { checkMay, mayManage } from "./access.ts";
import { archiveItem, destroyItem, restoreItem, saveItem } from "./changes.ts";
import { type Kind, VISIBILITIES } from "./kind.ts";
import { Listing, matchingItems, Page, pageOf, TextOffset, TextPage, textPageOf } from "./listing.ts";
import { requireAnyItem } from "./references.ts";
import { ItemRef, ItemShape, presentItem, presentItems } from "./schema.ts";
import { type Item, LISTED_COLUMNS } from "./store.ts";

export const MAX_AT_ONCE = 200;
const Ids = z.array(Id).min(1).max(MAX_AT_ONCE).describe(`Up to ${MAX_AT_ONCE}`);
const Changed = z.object({ ids: z.array(z.string()) });
const common = { who: "member", toolset: "workspace" } as const;

/** What can be done to an item of any kind. A change to several is all or nothing. */
export function operationsOver(kinds: readonly Kind[]) {
  async function changeEach(
    change: Change,
    ids: string[],
    archived: boolean,
    apply: (change: Change, kind: Kind, item: Item) => Promise<unknown>,
  ) {
    const changed = [];
    for (const ref of new Set(ids)) {
      const { kind, item } = await requireAnyItem(change, kinds, ref, { archived });
      await apply(change, kind, item);
      changed.push(item.id);
    }
    return { ids: changed };
  }

  return [
    operation({
      ...common,
      name: "list_items",
      summary: "List workspace items of every kind, or of one, latest change first.",
      http: "GET /items",
      effect: "read",
      input: z.object({
        kind: z
          .string()
          .optional()
          .describe(kinds.map(({ name }) => name).join(", ")),
        ...Listing,
      }),
      output: z.object({ items: z.array(ItemShape), ...Page }),
      async run(session, input) {
        const wanted = kinds.filter(({ name }) => name === (input.kind ?? name));
        if (wanted.length === 0) throw invalid(`kind must be one of: ${kinds.map(({ name }) => name).join(", ")}.`);
        const { query } = await matchingItems(session, wanted, input);
        const { rows, ...page } = await pageOf(
          session,
          query.select(LISTED_COLUMNS).orderBy("seq", "desc"),
          input,
          (found) =>
            presentItems(
              session,
              found.map((row) => ({ ...row, data: {} })),
            ),
        );
        return { items: rows, ...page };
      },
    }),
    operation({
      ...common,
      name: "get_item",
      summary:
        "Read a workspace item of any kind as text, by an id from search or a list. While more is true, call again with next_offset as offset.",
      http: "GET /items/:id",
      effect: "read",
      input: z.object({ id: ItemRef, offset: TextOffset }),
      output: ItemShape.extend(TextPage),
      async run(session, { id, offset }) {
        const { kind, item } = await requireAnyItem(session, kinds, id);
        const shown = await presentItem(session, { ...item, data: {} });
        return { ...shown, ...textPageOf(session, await kind.render(item, session.db), offset) };
      },
    }),
    operation({
      ...common,
      name: "share_items",
      summary: "Set who may see items of yours.",
      http: "POST /items/share",
      effect: "write",
      unlisted: true,
      input: z.object({ ids: Ids, visibility: z.enum(VISIBILITIES) }),
      output: Changed,
      run: (change, { ids, visibility }) =>
        changeEach(change, ids, false, (_, kind, item) => {
          checkMay(mayManage, change, kind, item);
          return saveItem(change, kind, item, { visibility });
        }),
    }),
    operation({
      ...common,
      name: "archive_items",
      summary: "Move workspace items of yours, of any kind, to the trash.",
      http: "POST /items/archive",
      effect: "write",
      destructive: true,
      input: z.object({ ids: Ids }),
      output: Changed,
      run: (change, { ids }) => changeEach(change, ids, false, archiveItem),
    }),
    operation({
      ...common,
      name: "restore_items",
      summary: "Take workspace items of yours, of any kind, back out of the trash.",
      http: "POST /items/restore",
      effect: "write",
      input: z.object({ ids: Ids }),
      output: Changed,
      run: (change, { ids }) => changeEach(change, ids, true, restoreItem),
    }),
    operation({
      ...common,
      name: "destroy_items",
      summary: "Remove items in the trash for good.",
      http: "POST /items/destroy",
      effect: "write",
      unlisted: true,
      input: z.object({ ids: Ids }),
      output: Changed,
      run: (change, { ids }) => changeEach(change, ids, true, destroyItem),
    }),
  ] as const;
}
