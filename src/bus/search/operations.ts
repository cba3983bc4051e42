import { z } from "zod";
import { invalid, Limit, PageBudget, SECOND } from "#kernel";
import { operation, type Session } from "#runtime";
import { findHits, Hit } from "./finding.ts";
import type { Indexer } from "./indexing.ts";
import { indexSoon } from "./scheduling.ts";

/** Longer than this is needed only while the index is built from nothing, as after a restore. */
const CATCH_UP_MS = 3 * SECOND;

/** A search only reads, so it answers from the index as it is when that cannot be written, as on a full disk. */
export async function catchUp(indexer: Indexer, { services, actor }: Session): Promise<boolean> {
  try {
    if (await indexer.catchUp(services, AbortSignal.timeout(CATCH_UP_MS))) return true;
    await services.write(actor, async (change) => indexSoon(change));
  } catch (err) {
    services.log.warn({ err }, "cannot bring the search index up to date");
  }
  return false;
}

export const searchOver = (indexer: Indexer) =>
  operation({
    name: "search",
    summary:
      "Search the messages, tasks, plans and board that you may read, best first. A hit holds every word, so give a few; there is no query syntax.",
    http: "GET /search",
    who: "member",
    effect: "read",
    argumentAliases: { q: "query" },
    input: z.object({
      query: z.union([z.string(), z.number().transform(String)]),
      type: z.string().optional().describe("Only hits of this type, such as task"),
      limit: Limit,
    }),
    output: z.object({
      hits: z.array(Hit),
      more: z.boolean().describe("There are further hits: add a word, or raise the limit"),
      incomplete: z.literal(true).optional().describe("The index is still catching up"),
    }),
    async run(session, { query, type, limit }) {
      const listed = indexer.sources.filter(({ unlisted }) => !unlisted);
      const sources = listed.filter(({ kind }) => kind === (type ?? kind));
      if (sources.length === 0) throw invalid(`type must be one of: ${listed.map(({ kind }) => kind).join(", ")}.`);
      const isCurrent = await catchUp(indexer, session);
      const { rows, more } = new PageBudget(session.actor, limit).take(
        await findHits(session, sources, query, limit + 1),
      );
      return { hits: rows, more, ...(!isCurrent && { incomplete: true as const }) };
    },
  });
