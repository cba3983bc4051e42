import { z } from "zod";
import { invalid, isoTime, PAGE_CHARS, Reset, Since, truncate } from "#kernel";
import { operation, resolveSince, type Session, type View } from "#runtime";
import { headSeq } from "#storage";
import {
  collection,
  collectionIds,
  findVisible,
  ItemRef,
  ItemShape,
  isUntrusted,
  type Kind,
  requireItem,
  visibleItems,
} from "#workspace/items";
import { Collection, common, presentCollection, Size } from "./schema.ts";
import { combinedSize } from "./sizes.ts";

const MAX_CHARS = 1_000_000;
const MAX_ROWS = 200;
/** However small the page, an item's text is not cut shorter. */
const LEAST_TEXT = 200;

const Entry = ItemShape.pick({
  id: true,
  kind: true,
  title: true,
  owner: true,
  version: true,
  updated_at: true,
  untrusted: true,
}).extend({
  status: z.string().nullish().describe("Of a compiled page"),
  url: z.string().optional().describe("Downloads a file without a key, for an hour"),
  text: z.string(),
  truncated: z.literal(true).optional().describe("get_item has the rest"),
});

/** `artifacts`, `to-dos` and `card boards` are understood too, also with commas between them. */
function kindsNamed(kinds: readonly Kind[], include: string[]): readonly Kind[] {
  const bare = (name: string) =>
    name
      .toLowerCase()
      .replace(/[^a-z]/g, "")
      .replace(/s$/, "");
  const wanted = include
    .flatMap((names) => names.split(","))
    .map(bare)
    .filter(Boolean);
  const isNamed = (kind: Kind, name: string) => [kind.name, kind.noun, kind.alias ?? ""].map(bare).includes(name);
  if (!wanted.every((name) => kinds.some((kind) => isNamed(kind, name)))) {
    throw invalid(`include takes any of: ${kinds.map(({ name }) => name).join(", ")}.`);
  }
  return wanted.length === 0 ? kinds : kinds.filter((kind) => wanted.some((name) => isNamed(kind, name)));
}

type Range = { since: Since; after: number };

/** In the order of their filing, which no edit changes, so that paging neither skips an item nor repeats one. */
function filedItems(view: View, kinds: readonly Kind[], id: string, { since, after }: Range) {
  const query = visibleItems(view, kinds, { isNarrowed: true })
    .innerJoin("collection_items as filed", "item_id", "items.id")
    .where("collection_id", "=", id)
    .where("filed.seq", ">", after)
    .select(["id", "kind", "filed.seq as place"])
    .orderBy("filed.seq")
    .limit(MAX_ROWS + 1);
  if (since === undefined) return query.execute();
  const [changed, filed] =
    since instanceof Date ? (["updated_at", "added_at"] as const) : (["items.seq", "filed.seq"] as const);
  return query.where((row) => row(changed, ">", Number(since)).or(filed, ">", Number(since))).execute();
}

/** Added to the place of a leading item, so that one number says where to go on. No event's number comes near it. */
const LEADING = 10 ** 15;

/** Those of a leading kind come first. */
async function inReadingOrder(view: View, kinds: readonly Kind[], id: string, { since, after }: Range) {
  const [leading, others] = [kinds.filter(({ lead }) => lead), kinds.filter(({ lead }) => !lead)];
  if (after > 0 && after < LEADING) return filedItems(view, others, id, { since, after });
  const first = await filedItems(view, leading, id, { since, after: after % LEADING });
  const rest = await filedItems(view, others, id, { since, after: 0 });
  return [...first.map((row) => ({ ...row, place: LEADING + row.place })), ...rest];
}

/** As many whole items as fit. Only one that is too long for a page of its own is cut. */
async function pageOf(
  view: Session,
  kinds: readonly Kind[],
  rows: Awaited<ReturnType<typeof filedItems>>,
  maxChars: number,
) {
  const items: z.output<typeof Entry>[] = [];
  let room = maxChars;
  let read = 0;
  for (const row of rows.slice(0, MAX_ROWS)) {
    const kind = kinds.find(({ name }) => name === row.kind) as Kind;
    const item = await findVisible(view, kind, row.id);
    if (item) {
      const whole = await kind.render(item, view.db);
      const entry = Entry.parse({
        ...item,
        updated_at: isoTime(item.updated_at),
        untrusted: isUntrusted(view.actor, item),
        status: kind.lead ? item.facet : undefined,
        // A run is given its collections unasked, and these links would go to the model's provider with every call.
        url: view.surface === "run" ? undefined : kind.download?.(view, item),
        text: "",
      });
      room -= JSON.stringify(entry).length;
      if (whole.length > room && items.length > 0) break;
      const text = truncate(whole, Math.max(room, LEAST_TEXT));
      items.push({ ...entry, text, ...(text !== whole && { truncated: true }) });
      room -= text.length;
    }
    read += 1;
  }
  const more = read < rows.length;
  return { items, more, ...(more && { next_after: rows[read - 1]?.place }) };
}

export const reading = (kinds: readonly Kind[]) =>
  [
    operation({
      ...common,
      name: "get_collection",
      summary:
        "Read a collection with the text of everything in it that you can see. While more is true, call again with next_after as after. To get only what is new next time, pass the first page's cursor as since.",
      http: "GET /collections/:id/contents",
      effect: "read",
      argumentAliases: { collection: "id", name: "id" },
      input: z.object({
        id: ItemRef.describe("Its name or id"),
        since: Since.describe("Only what was changed or filed after this ISO time or cursor"),
        include: z
          .array(z.string())
          .max(50)
          .default([])
          .describe(`Only these kinds: ${kinds.map(({ name }) => name).join(", ")}`),
        max_chars: z
          .int()
          .min(1)
          .default(PAGE_CHARS)
          .describe(`Size of the page, default ${PAGE_CHARS}, at most ${MAX_CHARS}`),
        after: z.int().min(0).default(0).describe("next_after from the page before"),
      }),
      output: z.object({
        collection: Collection,
        guidance: z.string().optional(),
        items: z.array(Entry),
        more: z.boolean(),
        next_after: z.int().optional(),
        cursor: z.int(),
        reset: Reset,
      }),
      async run(view, { id, include, max_chars, after, ...input }) {
        const wanted = kindsNamed(kinds, include);
        const cursor = await headSeq(view.db);
        const { since, reset } =
          input.since instanceof Date ? { ...input, reset: undefined } : await resolveSince(view.db, input.since);
        const shown = await presentCollection(view, kinds, await requireItem(view, collection, id));
        const rows = await inReadingOrder(view, wanted, shown.id, { since, after });
        const guidance = wanted.find(({ name }) => name === rows[0]?.kind)?.lead;
        const room = Math.min(max_chars, MAX_CHARS) - JSON.stringify(shown).length - (guidance?.length ?? 0);
        return { collection: shown, guidance, ...(await pageOf(view, wanted, rows, room)), cursor, reset };
      },
    }),
    operation({
      ...common,
      name: "describe_collection",
      summary: "Read a collection's name, description and size, without its contents.",
      http: "GET /collections/:id",
      effect: "read",
      unlisted: true,
      input: z.object({ id: ItemRef }),
      output: Collection,
      run: async (view, { id }) => presentCollection(view, kinds, await requireItem(view, collection, id)),
    }),
    operation({
      ...common,
      name: "measure_collections",
      summary: "Give the size of several collections together. An item that is in more than one counts once.",
      http: "GET /collection-size",
      effect: "read",
      unlisted: true,
      input: z.object({ collections: z.array(ItemRef).min(1).max(MAX_ROWS) }),
      output: Size,
      run: async (view, { collections }) => combinedSize(view, kinds, await collectionIds(view, collections)),
    }),
  ] as const;
