import { z } from "zod";
import { messageOf, PageBudget, Text } from "#kernel";
import { operation, type Session } from "#runtime";
import { file } from "#workspace/files";
import { ItemRef, Listing, matchingItems, requireItem } from "#workspace/items";
import { profileOf } from "#workspace/models";
import { rankByWords } from "./full-text.ts";
import { partOf, visiblePassages } from "./store.ts";
import { rankByMeaning } from "./vectors.ts";

/** From each ranking. */
const CANDIDATES = 24;
export const USUAL_PASSAGES = 6;
export const MAX_PASSAGES = 20;
/** The constant of reciprocal rank fusion: the larger it is, the more agreement counts over a first place. */
const FUSION_K = 60;

function fuse(rankings: string[][]): string[] {
  const scores = new Map<string, number>();
  for (const ids of rankings) {
    for (const [place, id] of ids.entries()) scores.set(id, (scores.get(id) ?? 0) + 1 / (FUSION_K + place + 1));
  }
  return [...scores].sort(([, a], [, b]) => b - a).map(([id]) => id);
}

/** The files that a search is limited to, if it is. */
async function scopeOf(
  session: Session,
  { id, collection }: { id?: string | undefined; collection?: string | undefined },
) {
  if (id) return [(await requireItem(session, file, id)).id];
  if (!collection) return undefined;
  const { query } = await matchingItems(session, [file], { collection });
  return (await query.select("items.id").execute()).map((row) => row.id);
}

/** No ids without a model, or when it fails. */
async function byMeaning(session: Session, query: string, within: string[] | undefined) {
  const profile = await profileOf(session, "embedding");
  if (!profile || within?.length === 0) return {};
  try {
    return { ids: await rankByMeaning(session, profile, query, within, CANDIDATES) };
  } catch (error) {
    session.services.log.warn({ reason: messageOf(error) }, "cannot search by meaning");
    return { warning: "The embedding model did not answer, so these were found by their words alone." };
  }
}

const Passage = z.object({
  file_id: z.string(),
  name: z.string(),
  page: z.int().optional(),
  part: z.int().describe("Where get_file reads on"),
  text: z.string(),
  untrusted: z.literal(true),
});

type CatchUp = (session: Session) => Promise<boolean>;

async function rank(session: Session, catchUp: CatchUp, query: string, within: string[] | undefined) {
  const [isCurrent, { ids: near, warning }] = await Promise.all([catchUp(session), byMeaning(session, query, within)]);
  const fused = fuse([await rankByWords(session, query, within, CANDIDATES), near ?? []]);
  return { fused, near, warning, isCurrent };
}

async function passagesOf(session: Session, ids: string[]) {
  const found = visiblePassages(session).select(["passages.id", "item_id", "title", "page", "text"]);
  const rows = ids.length > 0 ? await found.where("passages.id", "in", ids).execute() : [];
  return rows
    .sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id))
    .map(({ id, item_id, title, page, text }) => ({
      file_id: item_id,
      name: title,
      page: page ?? undefined,
      part: partOf(id),
      text: text.trim(),
      untrusted: true as const,
    }));
}

export const searchDocuments = (catchUp: CatchUp) =>
  operation({
    name: "search_documents",
    summary:
      "Find the passages of PDFs, text files and notes that best answer a question or match some words, each with its file and page. Cite those. get_file reads on from a passage's part.",
    http: "GET /documents/search",
    who: "member",
    effect: "read",
    toolset: "workspace",
    argumentAliases: { q: "query", file_id: "id" },
    input: z.object({
      query: z.union([Text.max(1000), z.number().transform(String)]).describe("Up to 1000 characters"),
      id: ItemRef.optional().describe("Only in this file"),
      collection: Listing.collection,
      limit: z.int().min(1).default(USUAL_PASSAGES).describe(`1-${MAX_PASSAGES}, default ${USUAL_PASSAGES}`),
    }),
    output: z.object({
      passages: z.array(Passage),
      ranking: z.enum(["full_text", "hybrid"]),
      warning: z.string().optional(),
      incomplete: z.literal(true).optional().describe("The index is still catching up"),
    }),
    async run(session, { query, limit, ...scope }) {
      const within = await scopeOf(session, scope);
      const { fused, near, warning, isCurrent } = await rank(session, catchUp, query, within);
      const passages = await passagesOf(session, fused);
      return {
        passages: new PageBudget(session.actor, Math.min(limit, MAX_PASSAGES)).take(passages).rows,
        ranking: near ? ("hybrid" as const) : ("full_text" as const),
        warning,
        ...(!isCurrent && { incomplete: true as const }),
      };
    },
  });

export const Rankings = z.object({
  passages: z.array(Passage),
  by_meaning: z.array(Passage).nullable().describe("What vectors alone give. Null without an embedding model"),
});

export const rankPassages = (catchUp: CatchUp) =>
  operation({
    name: "rank_passages",
    summary: `The first ${MAX_PASSAGES} passages as search_documents ranks them, beside those by meaning alone. For measuring retrieval.`,
    http: "GET /documents/rankings",
    who: "member",
    effect: "read",
    toolset: "workspace",
    unlisted: true,
    input: z.object({
      query: Text.max(1000),
      collections: z.array(ItemRef).max(20).default([]).describe("Only the files in these"),
    }),
    output: Rankings,
    async run(session, { query, collections }) {
      const files = new Set<string>();
      for (const collection of collections)
        for (const id of (await scopeOf(session, { collection })) ?? []) files.add(id);
      const { fused, near } = await rank(session, catchUp, query, collections.length > 0 ? [...files] : undefined);
      const first = async (ids: string[]) => (await passagesOf(session, ids)).slice(0, MAX_PASSAGES);
      return { passages: await first(fused), by_meaning: near ? await first(near) : null };
    },
  });
