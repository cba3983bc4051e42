// A claim that its source no longer makes is marked, and never removed: whether it is still true is for a person to say.
import type { Db } from "#storage";
import { fingerprintOf } from "../words.ts";
import { type Claim, claimsOn, type Passage, shownAmong } from "./passages.ts";

export type Dated = Claim & { retracted_at: number | null };

export async function withRetractions(db: Db, collectionId: string, claims: readonly Claim[]): Promise<Dated[]> {
  const sources = [...new Set(claims.map(({ source_id }) => source_id))];
  const query = db.selectFrom("knowledge_retractions").selectAll().where("collection_id", "=", collectionId);
  const rows = sources.length > 0 ? await query.where("source_id", "in", sources).execute() : [];
  const times = new Map(rows.map((row) => [`${row.source_id} ${row.fingerprint}`, row.retracted_at]));
  return claims.map((claim) => ({
    ...claim,
    retracted_at: times.get(`${claim.source_id} ${fingerprintOf(claim.statement)}`) ?? null,
  }));
}

/** When the page last lost the only source of something that it says. 0 if it never has. */
export async function lastRetraction(db: Db, collectionId: string, passages: readonly Passage[]): Promise<number> {
  const claims = await withRetractions(db, collectionId, claimsOn(passages));
  if (claims.every(({ retracted_at }) => retracted_at === null)) return 0;
  const printsOf = (some: readonly Claim[]) => new Set(some.map(({ statement }) => fingerprintOf(statement)));
  const shown = printsOf(shownAmong(passages).flatMap(({ content }) => content.claims));
  const standing = printsOf(claims.filter(({ retracted_at }) => retracted_at === null));
  const isUnsupported = (print: string) => shown.has(print) && !standing.has(print);
  const unsupported = claims.filter(({ statement }) => isUnsupported(fingerprintOf(statement)));
  return Math.max(0, ...unsupported.map(({ retracted_at }) => retracted_at ?? 0));
}
