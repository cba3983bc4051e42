import { z } from "zod";
import { invalid, preview } from "#kernel";
import { operation, type View } from "#runtime";
import {
  Clear,
  createItem,
  deletion,
  editItem,
  fold,
  ItemRef,
  ItemShape,
  LISTED_COLUMNS,
  Listing,
  MAX_TITLE_CHARS,
  matchingItems,
  Page,
  pageOfItems,
  presentItem,
  presentItems,
  requireItem,
  Version,
  visibleItems,
  withData,
} from "#workspace/items";
import { memory } from "./kind.ts";

const USUAL_CATEGORY = "general";
const common = { who: "member", toolset: "workspace" } as const;

const Memory = ItemShape.omit({ collections: true }).extend({
  content: z.string(),
  key: z.string(),
  category: z.string(),
  pinned: z.boolean(),
  source: z.string(),
});

/** A model rarely spells one the same way twice, so case does not count. */
const Label = (chars: number) => z.string().trim().max(chars).transform(fold);

const Fields = z.object({
  content: z.string().trim().min(1).max(2000).describe("One fact, up to 2000 characters"),
  key: Label(100).optional().describe("A stable name for it, such as preferred_language"),
  category: Label(40).optional().describe(`Such as preference, project or profile. Default ${USUAL_CATEGORY}`),
  pinned: z.boolean().optional().describe("Pinned memories are listed first"),
  source: z.string().trim().max(500).optional().describe("Where you learned it"),
});

const titleOf = (content: string) => preview(content, MAX_TITLE_CHARS);

async function underKey(view: View, key: string | undefined) {
  if (!key) return undefined;
  const row = await visibleItems(view, [memory]).selectAll().where("key", "=", key).executeTakeFirst();
  return row && withData(memory, row);
}

export const remember = operation({
  ...common,
  name: "remember",
  summary:
    "Keep a lasting fact or preference for your later sessions. Only you can read it. With a key that you have used, it replaces that memory. Do not keep secrets or passing details.",
  http: "POST /memories",
  effect: "write",
  destructive: true,
  input: Fields,
  output: Memory.extend({ created: z.boolean() }),
  async run(change, given) {
    const { content, key = "", category, pinned = false, source = "" } = given;
    const title = titleOf(content);
    const before = await underKey(change, key);
    const data = { content, key, category: category || USUAL_CATEGORY, pinned, source };
    const item = before
      ? await editItem(change, memory, before, { title, data: { ...given, category: category || undefined } })
      : await createItem(change, memory, { title, data });
    return { ...(await presentItem(change, item)), created: !before };
  },
});

export const updateMemory = operation({
  ...common,
  name: "update_memory",
  summary: "Change, pin or unpin one of your memories. What you leave out stays as it is.",
  http: "PATCH /memories/:id",
  effect: "write",
  input: z.object({
    id: ItemRef.optional().describe("Its id or present key. Without it, key names the memory"),
    ...Fields.partial().shape,
    clear: Clear("key", "category", "source"),
    version: Version,
  }),
  output: Memory,
  async run(change, { id, clear, version, ...given }) {
    const ref = id ?? given.key;
    if (!ref) throw invalid("Give the memory's id or its key.");
    const data = { ...given, ...Object.fromEntries(clear.map((field) => [field, ""])) };
    if (data.category === "") data.category = USUAL_CATEGORY;
    const patch = { title: given.content && titleOf(given.content), data, version };
    return presentItem(change, await editItem(change, memory, await requireItem(change, memory, ref), patch));
  },
});

export const getMemory = operation({
  ...common,
  name: "get_memory",
  summary: "Read one of your memories, by its id or key.",
  http: "GET /memories/:id",
  effect: "read",
  unlisted: true,
  input: z.object({ id: ItemRef }),
  output: Memory,
  run: async (view, { id }) => presentItem(view, await requireItem(view, memory, id)),
});

export const listMemories = operation({
  ...common,
  name: "list_memories",
  summary: "List what you have chosen to remember: pinned first, then latest change first.",
  http: "GET /memories",
  effect: "read",
  input: z
    .object(Listing)
    .omit({ collection: true, collections: true })
    .extend({
      q: Listing.q.describe(`Part of the first ${MAX_TITLE_CHARS} characters`),
      category: Label(40).optional(),
    }),
  output: z.object({ memories: z.array(Memory), categories: z.array(z.string()), ...Page }),
  async run(session, { category, ...input }) {
    const { query } = await matchingItems(session, [memory], input);
    const ordered = (category ? query.where("facet", "=", category) : query)
      .select(LISTED_COLUMNS)
      .orderBy("position", "desc")
      .orderBy("seq", "desc");
    const { rows, ...page } = await pageOfItems(session, memory, ordered, input, presentItems);
    const used = await visibleItems(session, [memory]).select("facet").distinct().limit(100).execute();
    return { memories: rows, categories: used.flatMap(({ facet }) => facet ?? []).sort(), ...page };
  },
});

export const forget = {
  ...deletion(memory, "forget", "DELETE /memories/:id"),
  summary: "Forget one of your memories, by its id or key. It goes to your trash; with permanent, it is destroyed.",
  argumentAliases: { key: "id" },
};
