import { z } from "zod";
import { isoTime, preview } from "#kernel";
import { operation, type View } from "#runtime";
import {
  byTitle,
  ItemRef,
  ItemShape,
  isForModel,
  type Kind,
  Listing,
  matchingItems,
  Page,
  pageOfItems,
  presentItems,
  TextOffset,
  TextPage,
  textPageOf,
} from "#workspace/items";
import { namesOf } from "../evidence.ts";
import { type KnowledgePage, knowledgePage, PageKind, Relation, Status, warningOf } from "../kind.ts";
import { Claim, common, presentClaims } from "../schema.ts";
import { claimsOn, passagesOf } from "./passages.ts";
import { withRetractions } from "./retractions.ts";
import { findPage, noSuchPage } from "./store.ts";

/** The latest. A browser or a script gets them all. */
const CLAIMS_FOR_MODEL = 30;

const Summary = ItemShape.extend({
  key: z.string(),
  page_kind: PageKind,
  labels: z.array(z.string()),
  status: Status,
  warning: z.string().optional(),
  human_confirmed: z.boolean(),
  confirmed_by: z.string().nullable(),
  confirmed_at: z.string().nullable(),
});

const PageLink = z.object({
  id: z.string(),
  title: z.string(),
  relation: Relation,
  direction: z.enum(["to", "from"]).describe("Whether this page links to it, or is linked from it"),
});

export const PageRef = {
  id: ItemRef.describe("Its key, id or title"),
  collection: ItemRef.optional().describe("By name or id. Needed if several collections use that key"),
};
export const PAGE_ALIASES = { key: "id", page: "id" };

async function presentPages(view: View, pages: readonly KnowledgePage[]) {
  return (await presentItems(view, pages)).map((page, index) => ({
    ...page,
    ...(page.archived_at ? { status: "archived" as const } : { warning: warningOf(page) }),
    human_confirmed: page.confirmed_at !== null,
    confirmed_at: isoTime(page.confirmed_at),
    preview: preview(pages[index]?.body ?? ""),
  }));
}

/** Those whose other page the caller may see, and the source that suggested them. */
async function linksOf(view: View, kinds: readonly Kind[], id: string) {
  const rows = await view.db
    .selectFrom("knowledge_links")
    .selectAll()
    .where((link) => link("from_id", "=", id).or("to_id", "=", id))
    .orderBy("to_id")
    .orderBy("from_id")
    .execute();
  const ids = rows.flatMap(({ from_id, to_id, source_id }) => [from_id, to_id, source_id ?? id]);
  const names = await namesOf(view, [knowledgePage, ...kinds], ids);
  return rows.flatMap(({ from_id, to_id, relation, source_id }) => {
    const direction = from_id === id ? ("to" as const) : ("from" as const);
    const other = names.get(direction === "to" ? to_id : from_id);
    return other && names.has(source_id ?? id) ? [{ ...other, relation, direction }] : [];
  });
}

export const readingPages = (sourceKinds: readonly Kind[]) =>
  [
    operation({
      ...common,
      name: "list_knowledge_pages",
      summary: "List compiled knowledge pages by title, each with its key and status. Look here before the raw items.",
      http: "GET /knowledge-pages",
      effect: "read",
      input: z.object({ status: Status.optional(), page_kind: PageKind.optional(), ...Listing }),
      output: z.object({ pages: z.array(Summary.extend({ preview: z.string() })), ...Page }),
      async run(session, { status, page_kind, ...input }) {
        const archived = input.archived || status === "archived";
        let { query } = await matchingItems(session, [knowledgePage], { ...input, archived });
        if (status && status !== "archived") query = query.where("facet", "=", status);
        if (page_kind) {
          const ofKind = session.db.selectFrom("knowledge_pages").select("id").where("page_kind", "=", page_kind);
          query = query.where("items.id", "in", ofKind);
        }
        const { rows, ...page } = await pageOfItems(
          session,
          knowledgePage,
          byTitle(query).selectAll(),
          input,
          presentPages,
        );
        return { pages: rows, ...page };
      },
    }),
    operation({
      ...common,
      name: "get_knowledge_page",
      summary:
        "Read a compiled knowledge page, with its claims, the source of each, and its links. While more is true, call again with next_offset as offset.",
      http: "GET /knowledge-pages/:id",
      effect: "read",
      argumentAliases: PAGE_ALIASES,
      input: z.object({ ...PageRef, offset: TextOffset }),
      output: Summary.extend({
        ...TextPage,
        checked_at: z.string().describe("When a source last bore it out, or a person read it"),
        claims: z.array(Claim),
        claim_count: z.int(),
        links: z.array(PageLink),
      }),
      async run(session, { id, collection, offset }) {
        const { db } = session;
        const page = await findPage(session, id, collection);
        if (!page) throw noSuchPage(id);
        const indexed = db.selectFrom("knowledge_pages").select("checked_at").where("id", "=", page.id);
        const stored = await withRetractions(db, page.data.collection_id, claimsOn(await passagesOf(db, page)));
        const sources = stored.map(({ source_id }) => source_id);
        const claims = presentClaims(stored, await namesOf(session, sourceKinds, sources));
        const [shown] = await presentPages(session, [page]);
        return {
          ...(shown as NonNullable<typeof shown>),
          ...textPageOf(session, page.body, offset),
          checked_at: isoTime((await indexed.executeTakeFirstOrThrow()).checked_at),
          claims: isForModel(session) ? claims.slice(-CLAIMS_FOR_MODEL) : claims,
          claim_count: claims.length,
          links: await linksOf(session, sourceKinds, page.id),
        };
      },
    }),
  ] as const;
