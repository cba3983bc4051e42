import { z } from "zod";
import { topicsOf } from "#bus/activity";
import { isoTime, preview } from "#kernel";
import type { View } from "#runtime";
import { textIndex } from "#storage";
import { snippetOf } from "./snippet.ts";
import type { Document, SearchSource } from "./source.ts";
import { queryTermsOf } from "./terms.ts";

export const Hit = z.object({
  type: z.string(),
  id: z.string(),
  title: z.string(),
  snippet: z.string(),
  code: z.string().optional(),
  room: z.string().optional(),
  thread_id: z.string().optional(),
  seq: z.int().optional(),
  parent_id: z.string().optional(),
  updated_at: z.string(),
  untrusted: z.literal(true),
});

/** What the caller may read that holds every word of the query, best first. */
export async function findHits(view: View, sources: readonly SearchSource[], query: string, limit: number) {
  const terms = queryTermsOf(query);
  if (terms.length === 0) return [];
  const allowed = sources.filter(({ toolset = "bus" }) => view.actor.toolsets.includes(toolset));
  const topics = await topicsOf(view);
  const scope = { kinds: allowed.map(({ kind }) => kind), topics, limit };

  const index = textIndex(view.db);
  let matches = await index.find({ ...scope, terms });
  // It may be half typed, or the start of a commit's hash.
  const last = terms.at(-1);
  if (matches.length === 0 && last && !last.isPrefix && !last.isUnspaced && last.text.length > 1) {
    matches = await index.find({ ...scope, terms: terms.with(-1, { ...last, isPrefix: true }) });
  }

  const documents = new Map<string, Document>();
  for (const source of allowed) {
    const refs = matches.filter(({ kind }) => kind === source.kind).map(({ ref }) => ref);
    for (const each of refs.length > 0 ? await source.load(view.db, refs) : []) {
      documents.set(`${source.kind} ${each.ref}`, each);
    }
  }
  return matches.flatMap(({ kind, ref }): z.input<typeof Hit>[] => {
    const document = documents.get(`${kind} ${ref}`);
    // The index may be behind, so the row itself has the last word on who reads it.
    if (!document?.audience.some((topic) => topics.includes(topic))) return [];
    const { title, label = title, body, place, updatedAt } = document;
    const shown = { title: preview(label, 200), snippet: snippetOf(body || label, terms) };
    return [{ type: kind, id: ref, ...shown, ...place, updated_at: isoTime(updatedAt), untrusted: true }];
  });
}
