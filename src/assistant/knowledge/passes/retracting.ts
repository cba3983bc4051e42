import type { Work } from "#assistant/runs";
import { plural } from "#kernel";
import type { Change } from "#runtime";
import { composePage } from "../pages/composing.ts";
import type { Result } from "../updating.ts";
import { fingerprintOf, phraseOf } from "../words.ts";
import { saidBefore } from "./findings.ts";
import { check } from "./questions.ts";
import type { Source } from "./sources.ts";

/** Bounds the prompt. */
const MAX_CHECKED = 100;

/** What the source said before and no part of it says now. The model is asked about what is not there word for word. */
export async function retractedBy(work: Work, step: string, collectionId: string, { item, parts }: Source) {
  const said = [...(await saidBefore(work.services.db, collectionId, item.id)).values()];
  if (said.length === 0) return [];
  const text = ` ${phraseOf(parts.join("\n"))} `;
  const reworded = said.map(({ statement }) => statement).filter((each) => !text.includes(` ${phraseOf(each)} `));
  if (reworded.length === 0) return [];

  // The answers are numbers in this list, which must therefore be the same when the run is taken up again.
  let missing = await work.step(
    `${step}: recall`,
    async () => reworded.slice(0, MAX_CHECKED),
    (found) => `${plural(found.length, "earlier claim")} to look for.`,
  );
  for (const [index, part] of parts.entries())
    if (missing.length > 0)
      missing = await check(work, `${step}: check ${index + 1}`, { title: item.title, text: part }, missing);
  return missing;
}

/** These are now all that the source has retracted. Gives the pages that are stale for one which is new. */
export async function recordRetractions(
  change: Change,
  place: { collection_id: string; source_id: string },
  statements: readonly string[],
): Promise<Result[]> {
  const { db, now } = change;
  const rows = db.selectFrom("knowledge_retractions").where((row) => row.and(place));
  const before = (await rows.select("fingerprint").execute()).map(({ fingerprint }) => fingerprint);
  const after = statements.map(fingerprintOf);
  const added = after.filter((print) => !before.includes(print));
  const restated = before.filter((print) => !after.includes(print));
  if (added.length + restated.length === 0) return [];

  for (const fingerprint of restated)
    await db
      .deleteFrom("knowledge_retractions")
      .where((row) => row.and({ ...place, fingerprint }))
      .execute();
  for (const fingerprint of added)
    await db
      .insertInto("knowledge_retractions")
      .values({ ...place, fingerprint, retracted_at: now })
      .execute();

  const said = await saidBefore(db, place.collection_id, place.source_id);
  const pagesOf = (prints: string[]) => new Set(prints.flatMap((print) => said.get(print)?.pageId ?? []));
  const results: Result[] = [];
  for (const page_id of pagesOf([...added, ...restated])) {
    const { data } = await composePage(change, page_id);
    if (data.status === "stale" && pagesOf(added).has(page_id))
      results.push({ outcome: "retracted", page_id, conflict_id: null });
  }
  return results;
}
