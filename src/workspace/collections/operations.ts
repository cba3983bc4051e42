import { z } from "zod";
import { Id } from "#kernel";
import { operation } from "#runtime";
import {
  byTitle,
  Clear,
  collection,
  createItem,
  deletion,
  editItem,
  ItemRef,
  type Kind,
  LISTED_COLUMNS,
  Listing,
  matchingItems,
  Page,
  pageOfItems,
  requireAnyItem,
  requireItem,
  Sharing,
  Title,
  Version,
} from "#workspace/items";
import { Collection, common, presentCollection, presentCollections } from "./schema.ts";

const Fields = z.object({
  name: Title,
  description: z.string().trim().max(2000).optional().describe("What belongs in it, up to 2000 characters"),
  visibility: Sharing,
});

export const managing = (kinds: readonly Kind[]) =>
  [
    operation({
      ...common,
      name: "list_collections",
      summary:
        "List collections by name, each with how many items of each kind you can see in it and their size in tokens.",
      http: "GET /collections",
      effect: "read",
      input: z
        .object(Listing)
        .omit({ collection: true, collections: true })
        .extend({ holding: Id.optional().describe("Only those that hold the item with this id") }),
      output: z.object({ collections: z.array(Collection), ...Page }),
      async run(session, { holding, ...input }) {
        let { query } = await matchingItems(session, [collection], input);
        if (holding) {
          const { item } = await requireAnyItem(session, kinds, holding);
          const holders = session.db
            .selectFrom("collection_items")
            .select("collection_id")
            .where("item_id", "=", item.id);
          query = query.where("id", "in", holders);
        }
        const ordered = byTitle(query).select(LISTED_COLUMNS);
        const { rows, ...page } = await pageOfItems(session, collection, ordered, input, (view, found) =>
          presentCollections(view, kinds, found),
        );
        return { collections: rows, ...page };
      },
    }),
    operation({
      ...common,
      name: "create_collection",
      summary: "Make a named group for items of any kind. Sharing it shares none of the items in it.",
      http: "POST /collections",
      effect: "write",
      creates: true,
      input: Fields,
      output: Collection,
      async run(change, { name, description = "", visibility }) {
        const made = await createItem(change, collection, { title: name, data: { description }, visibility });
        return presentCollection(change, kinds, made);
      },
    }),
    operation({
      ...common,
      name: "update_collection",
      summary: "Rename, describe or share a collection. What you leave out stays as it is.",
      http: "PATCH /collections/:id",
      effect: "write",
      input: z.object({ id: ItemRef, ...Fields.partial().shape, clear: Clear("description"), version: Version }),
      output: Collection,
      async run(change, { id, name, description, clear, ...patch }) {
        const before = await requireItem(change, collection, id);
        const data = { description: clear.length > 0 ? "" : description };
        return presentCollection(
          change,
          kinds,
          await editItem(change, collection, before, { ...patch, title: name, data }),
        );
      },
    }),
    deletion(collection, "delete_collection", "DELETE /collections/:id"),
  ] as const;
