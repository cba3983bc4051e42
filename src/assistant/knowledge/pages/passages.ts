// A page is a list of passages, each with every source that its writer was shown. A rewrite covers the passages that
// it replaces and removes none, so that they can stand again if the rewrite has to be withheld.
import type { Db } from "#storage";
import { type Readers, readability } from "../evidence.ts";
import type { Heading } from "../kind.ts";

export interface Claim {
  statement: string;
  source_id: string;
  confidence: number;
  captured_at: number;
}

export interface Content {
  heading: Heading;
  text: string;
  claims: Claim[];
  sources: string[];
  /** It says what the passage that covers it says, from another source. */
  isEcho?: boolean;
}

export interface Passage {
  number: number;
  /** Where it stands on the page. A rewrite takes the place of the first passage that it covers. */
  place: number;
  replaced_by: number | null;
  /** Undefined if the page's readers may not read all of its sources. */
  content: Content | undefined;
}

export type Shown = Passage & { content: Content };

/** With `content` as far as these readers may read it. */
export async function passagesOf(db: Db, page: Readers & { id: string }): Promise<Passage[]> {
  const rows = await db
    .selectFrom("knowledge_passages")
    .select(["number", "place", "replaced_by", "content"])
    .where("page_id", "=", page.id)
    .orderBy("number")
    .execute();
  const passages = rows.map((row) => ({ ...row, content: JSON.parse(row.content ?? "null") as Content | null }));
  const sources = passages.flatMap(({ content }) => content?.sources ?? []);
  const isReadable = await readability(db, page, sources);
  return passages.map(({ content, ...passage }) => ({
    ...passage,
    content: content && isReadable(content.sources) ? content : undefined,
  }));
}

/** Gives a passage, then the one that covers it, and so on. */
function lineages(passages: readonly Passage[]) {
  const byNumber = new Map<number | null, Passage>(passages.map((passage) => [passage.number, passage]));
  return (number: number) => {
    const line = [];
    for (let next = byNumber.get(number); next; next = byNumber.get(next.replaced_by)) line.push(next);
    return line;
  };
}

/** Those that can be read and that no readable one covers, in the order of the page. */
export function shownAmong(passages: readonly Passage[]): Shown[] {
  const lineOf = lineages(passages);
  return passages
    .filter((passage): passage is Shown => lineOf(passage.number).findLast(({ content }) => content) === passage)
    .sort((one, other) => one.place - other.place);
}

export const shownOn = async (db: Db, page: Readers & { id: string }) => shownAmong(await passagesOf(db, page));

/** What a rewrite of these passages covers today: each of them, or whatever has covered it since. */
export function successorsOf(passages: readonly Passage[], numbers: readonly number[]) {
  return numbers.map(lineages(passages)).flatMap((line) => line.slice(-1));
}

export const textOf = (passages: readonly Shown[]) => passages.map(({ content }) => content.text).join("\n\n");

export const sourcesOf = (contents: readonly Content[]) => [...new Set(contents.flatMap(({ sources }) => sources))];

/** Those of the passages that are shown, and of the sources that say the same. */
export function claimsOn(passages: readonly Passage[]): Claim[] {
  const shown = new Set<number | null>(shownAmong(passages).map(({ number }) => number));
  return passages
    .filter(({ number, replaced_by, content }) => shown.has(number) || (content?.isEcho && shown.has(replaced_by)))
    .flatMap(({ content }) => content?.claims ?? []);
}

export async function addPassage(db: Db, page_id: string, passage: Shown): Promise<void> {
  await db
    .insertInto("knowledge_passages")
    .values({ page_id, ...passage, content: JSON.stringify(passage.content) })
    .execute();
  if (passage.content.sources.length === 0) return;
  await db
    .insertInto("knowledge_citations")
    .values(passage.content.sources.map((source_id) => ({ source_id, page_id })))
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** Their rows stay, since others may be covered by way of them. */
export async function erasePassages(db: Db, pageId: string, sourceId: string): Promise<void> {
  const rows = await db.selectFrom("knowledge_passages").selectAll().where("page_id", "=", pageId).execute();
  for (const { page_id, number, content } of rows) {
    if (content === null || !(JSON.parse(content) as Content).sources.includes(sourceId)) continue;
    await db
      .updateTable("knowledge_passages")
      .set({ content: null })
      .where((row) => row.and({ page_id, number }))
      .execute();
  }
}
