import { setImmediate } from "node:timers/promises";
import { MINUTE, messageOf, SECOND, SERVER } from "#kernel";
import { type Change, job, type Services, type Session } from "#runtime";
import type { Db } from "#storage";
import { embedTexts, isRefusedInput, type Profile, profileOf } from "#workspace/models";
import { visiblePassages } from "./store.ts";

declare module "#storage" {
  interface Tables {
    /** A vector is empty where the model cannot take the passage. */
    passage_vectors: { passage_id: string; model: string; vector: Uint8Array };
  }
}

const EMBEDDED_AT_ONCE = 32;
const SCANNED_AT_ONCE = 500;
/** A search waits no longer than this before it answers from full text alone. */
const QUERY_MS = 5 * SECOND;

/** One byte for each dimension. Only directions are compared, so the scale is not kept. */
function quantized(vector: number[]): Buffer {
  const largest = Math.max(...vector.map(Math.abs)) || 1;
  return Buffer.from(Int8Array.from(vector, (value) => Math.round((value / largest) * 127)).buffer);
}

/** The cosine, but for the query's own length, which is the same for every passage. */
function closeness(query: number[], { buffer, byteOffset, length }: Uint8Array): number {
  if (length !== query.length) return 0;
  const vector = new Int8Array(buffer, byteOffset, length);
  let [product, squares] = [0, 0];
  for (let at = 0; at < length; at++) {
    const value = vector[at] as number;
    product += value * (query[at] as number);
    squares += value * value;
  }
  return product / (Math.sqrt(squares) || 1);
}

/** The ids of the passages nearest in meaning, by a scan of all that the caller may see. Rejects if the model fails. */
export async function rankByMeaning(
  session: Session,
  profile: Profile,
  query: string,
  within: string[] | undefined,
  limit: number,
) {
  const [wanted = []] = await embedTexts(session.services, profile, [query], AbortSignal.timeout(QUERY_MS));
  const vectors = visiblePassages(session)
    .innerJoin("passage_vectors", "passage_id", "passages.id")
    .select(["passage_id", "vector"])
    .where("model", "=", profile.model)
    .$if(within !== undefined, (rows) => rows.where("items.id", "in", within ?? []))
    .orderBy("passage_id")
    .limit(SCANNED_AT_ONCE);

  let nearest: { id: string; score: number }[] = [];
  for (let after: string | undefined = ""; after !== undefined; await setImmediate()) {
    const rows: { passage_id: string; vector: Uint8Array }[] = await vectors.where("passage_id", ">", after).execute();
    const scored = rows.map(({ passage_id, vector }) => ({ id: passage_id, score: closeness(wanted, vector) }));
    nearest = [...nearest, ...scored]
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score)
      .slice(0, limit);
    after = rows[SCANNED_AT_ONCE - 1]?.passage_id;
  }
  return nearest.map(({ id }) => id);
}

const lacking = (db: Db, model: string, after: string) =>
  db
    .selectFrom("passages")
    .leftJoin("passage_vectors", (join) => join.onRef("passage_id", "=", "passages.id").on("model", "=", model))
    .select(["id", "text"])
    .where("passage_id", "is", null)
    .where("id", ">", after)
    .orderBy("id")
    .limit(EMBEDDED_AT_ONCE)
    .execute();

/** One passage that the model refuses, as too long for it, must not hold up all that follow. */
async function embedEach(
  services: Services,
  profile: Profile,
  texts: string[],
  signal: AbortSignal,
): Promise<number[][]> {
  try {
    return await embedTexts(services, profile, texts, signal);
  } catch (error) {
    if (!isRefusedInput(error)) throw error;
    // If it refuses this too, the fault is not in the passages.
    await embedTexts(services, profile, ["test"], signal);
    if (texts.length === 1) return [[]];
    const vectors = [];
    for (const text of texts) vectors.push(...(await embedEach(services, profile, [text], signal)));
    return vectors;
  }
}

async function saveVectors({ db }: Change, model: string, ids: string[], vectors: number[][]) {
  const kept = await db.selectFrom("passages").select("id").where("id", "in", ids).execute();
  const rows = kept.map(({ id }) => ({ passage_id: id, model, vector: quantized(vectors[ids.indexOf(id)] ?? []) }));
  await db.deleteFrom("passage_vectors").where("passage_id", "in", ids).execute();
  if (rows.length > 0) await db.insertInto("passage_vectors").values(rows).execute();
}

/** Gives every passage a vector from the model that is set now. */
async function embedAll(services: Services, signal: AbortSignal) {
  for (let after = ""; ; ) {
    const profile = await profileOf(services.view(SERVER), "embedding");
    const passages = profile ? await lacking(services.db, profile.model, after) : [];
    if (!profile || passages.length === 0) return;
    const [ids, texts] = [passages.map(({ id }) => id), passages.map(({ text }) => text)];
    const vectors = await embedEach(services, profile, texts, signal);
    await services.write(SERVER, (change) => saveVectors(change, profile.model, ids, vectors));
    after = ids.at(-1) ?? after;
  }
}

const embedAt = (change: Change, at: number, failures = 0) =>
  change.schedule(embedPassages, failures, { at, key: "next" });

export const embedPassages = job<number>({
  kind: "documents.embed",
  async run({ services, actor, signal }, failures): Promise<void> {
    try {
      await embedAll(services, signal);
    } catch (error) {
      if (!signal.aborted) services.log.warn({ reason: messageOf(error) }, "cannot embed passages; trying again later");
      // A new job, not a retry: it merges with those of the files that come while the endpoint is away.
      const delayMs = Math.min(4 * SECOND * 4 ** failures, 30 * MINUTE);
      await services.write(actor, async (change) => embedAt(change, change.now + delayMs, failures + 1));
    }
  },
});

export async function embedSoon(change: Change): Promise<void> {
  if (await profileOf(change, "embedding")) embedAt(change, change.now);
}

/** The setting may have changed while the server was stopped. */
export async function resumeEmbedding({ db, view, write }: Services): Promise<void> {
  const profile = await profileOf(view(SERVER), "embedding");
  if (profile && (await lacking(db, profile.model, "")).length > 0) await write(SERVER, embedSoon);
}
