// A brief is stored as ids, and worded for each reader from what they may see now.
import { z } from "zod";
import { Id, isoTime, notFound } from "#kernel";
import { operation, type View } from "#runtime";
import {
  collection,
  ItemRef,
  isForModel,
  type Kind,
  Listing,
  Page,
  pageOf,
  requireItem,
  visibleItems,
} from "#workspace/items";
import { namesOf } from "../evidence.ts";
import { knowledgePage } from "../kind.ts";
import { common, Named } from "../schema.ts";
import { FAILED_STATES, PASS_STATUSES, type PassRow, SOURCE_STATES } from "../tables.ts";
import { Outcome } from "../updating.ts";
import { checklistOf, type Entry, summaryOf } from "./checklist.ts";

/** Those with something to tell come first. */
const SOURCES_FOR_MODEL = 30;
const isTelling = ({ state, outcomes }: Pick<Entry, "state"> & { outcomes: unknown[] }) =>
  outcomes.length > 0 || FAILED_STATES.includes(state);

const Brief = z.object({
  id: z.string(),
  collection: Named,
  status: z.enum(PASS_STATUSES),
  summary: z.string(),
  error: z.string().nullable(),
  done: z.int(),
  total: z.int(),
  has_more: z.boolean().describe("More sources had changed than one pass reads"),
  started_by: z.string(),
  created_at: z.string(),
  ended_at: z.string().nullable(),
  untrusted: z.literal(true),
});

const Checked = Named.extend({
  state: z.enum(SOURCE_STATES),
  outcomes: z.array(z.object({ outcome: Outcome, page: Named.optional(), conflict_id: z.string().nullable() })),
});

const InCollection = ItemRef.optional().describe("By name or id");

async function visiblePasses(view: View, ref: string | undefined) {
  const home = ref === undefined ? undefined : await requireItem(view, collection, ref);
  const query = view.db
    .selectFrom("knowledge_passes")
    .selectAll()
    .where("collection_id", "in", home ? [home.id] : visibleItems(view, [collection]).select("items.id"))
    .orderBy("seq", "desc");
  return { query };
}

async function presentBrief(view: View, kinds: readonly Kind[], pass: PassRow) {
  const all = await checklistOf(view.db, pass.id);
  const ids = all.flatMap(({ source_id, outcomes }) => [
    source_id,
    ...outcomes.flatMap(({ page_id }) => page_id ?? []),
  ]);
  const names = await namesOf(view, [collection, knowledgePage, ...kinds], [pass.collection_id, ...ids]);
  const entries = all.flatMap((entry) => {
    const source = names.get(entry.source_id);
    const outcomes = entry.outcomes
      .filter(({ page_id }) => page_id === null || names.has(page_id))
      .map((result) => ({ ...result, page: names.get(result.page_id ?? "") }));
    return source ? [{ ...entry, ...source, outcomes }] : [];
  });
  return {
    ...pass,
    collection: names.get(pass.collection_id) ?? { id: pass.collection_id, kind: collection.name, title: "" },
    summary: summaryOf(entries),
    done: entries.filter(({ state }) => state !== "waiting").length,
    total: entries.length,
    has_more: pass.has_more === 1,
    sources: entries,
    created_at: isoTime(pass.created_at),
    ended_at: isoTime(pass.ended_at),
    untrusted: true as const,
  };
}

export const readingBriefs = (sourceKinds: readonly Kind[]) =>
  [
    operation({
      ...common,
      name: "get_change_brief",
      summary:
        "Read what a pass of the knowledge compiler changed, source by source, or how far it has got. Without an id, the latest.",
      http: "GET /change-brief",
      effect: "read",
      argumentAliases: { run_id: "id" },
      input: z.object({ id: Id.optional().describe("From compile_collection"), collection: InCollection }),
      output: Brief.extend({ sources: z.array(Checked) }),
      async run(session, { id, collection: ref }) {
        const { query } = await visiblePasses(session, ref);
        const pass = await query
          .where((row) => row.and({ id }))
          .limit(1)
          .executeTakeFirst();
        if (!pass) throw notFound("You can see no such pass. Start one with compile_collection.");
        const brief = await presentBrief(session, sourceKinds, pass);
        if (!isForModel(session)) return brief;
        const telling = brief.sources.toSorted((one, other) => +isTelling(other) - +isTelling(one));
        return { ...brief, sources: telling.slice(0, SOURCES_FOR_MODEL) };
      },
    }),
    operation({
      ...common,
      name: "list_change_briefs",
      summary: "List the knowledge compiler's passes, newest first.",
      http: "GET /knowledge-passes",
      effect: "read",
      unlisted: true,
      input: z.object({ collection: InCollection, limit: Listing.limit, offset: Listing.offset }),
      output: z.object({ briefs: z.array(Brief), ...Page }),
      async run(session, input) {
        const { query } = await visiblePasses(session, input.collection);
        const { rows, ...page } = await pageOf(session, query, { ...input, restLimit: 10 }, (passes) =>
          Promise.all(passes.map(async (pass) => Brief.parse(await presentBrief(session, sourceKinds, pass)))),
        );
        return { briefs: rows, ...page };
      },
    }),
  ] as const;
