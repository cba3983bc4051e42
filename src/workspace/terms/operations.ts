import { z } from "zod";
import { Text } from "#kernel";
import { operation } from "#runtime";
import {
  byTitle,
  Clear,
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
import { term } from "./kind.ts";

const Term = ItemShape.extend({ term: z.string(), definition: z.string(), notes: z.string(), source: z.string() });
const withTerm = <Shown extends { title: string }>(shown: Shown) => ({ ...shown, term: shown.title });

const Fields = z.object({
  term: Title,
  definition: Text.max(4000).describe("Up to 4000 characters"),
  notes: z.string().max(4000).optional().describe("Up to 4000 characters"),
  source: z.string().max(500).optional().describe("Where it comes from, up to 500 characters"),
  visibility: Sharing,
  ...Filing,
});

export const createTerm = operation({
  name: "create_term",
  summary: "Add a word or abbreviation to the glossary, with what it means to this team.",
  http: "POST /terms",
  who: "member",
  effect: "write",
  toolset: "workspace",
  creates: true,
  input: Fields,
  output: Term,
  async run(change, { term: title, definition, notes = "", source = "", visibility, ...filing }) {
    const item = await createItem(change, term, { title, data: { definition, notes, source }, visibility });
    await fileItem(change, term, item, filing);
    return withTerm(await presentItem(change, item));
  },
});

export const updateTerm = operation({
  name: "update_term",
  summary: "Change a glossary entry. What you leave out stays as it is.",
  http: "PATCH /terms/:id",
  who: "member",
  effect: "write",
  toolset: "workspace",
  input: z.object({ id: ItemRef, ...Fields.partial().shape, clear: Clear("notes", "source"), version: Version }),
  output: Term,
  async run(change, { id, term: title, definition, notes, source, clear, visibility, version, ...filing }) {
    const data = { definition, notes, source, ...Object.fromEntries(clear.map((field) => [field, ""])) };
    const item = await editItem(change, term, await requireItem(change, term, id), {
      title,
      data,
      visibility,
      version,
    });
    await fileItem(change, term, item, filing);
    return withTerm(await presentItem(change, item));
  },
});

export const getTerm = operation({
  name: "get_term",
  summary: "Read one glossary entry, with its notes and source.",
  http: "GET /terms/:id",
  who: "member",
  effect: "read",
  toolset: "workspace",
  unlisted: true,
  input: z.object({ id: ItemRef }),
  output: Term,
  run: async (view, { id }) => withTerm(await presentItem(view, await requireItem(view, term, id))),
});

export const listTerms = operation({
  name: "list_terms",
  summary: "List the glossary in alphabetical order.",
  http: "GET /terms",
  who: "member",
  effect: "read",
  toolset: "workspace",
  input: z.object(Listing),
  output: z.object({ terms: z.array(Term), ...Page }),
  async run(session, input) {
    const { query } = await matchingItems(session, [term], input);
    const ordered = byTitle(query).select(LISTED_COLUMNS);
    const { rows, ...page } = await pageOfItems(session, term, ordered, input, async (view, found) =>
      (await presentItems(view, found)).map(withTerm),
    );
    return { terms: rows, ...page };
  },
});
