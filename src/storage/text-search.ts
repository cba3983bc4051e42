import { PostgresAdapter, type RawBuilder, sql } from "kysely";
import { type Db, POSTGRES_SCHEMA } from "./db.ts";

/**
 * Text as terms, with a space between them. A term holds no ASCII but lower-case letters and digits. The caller cuts
 * text into terms, so that both engines find the same things and no query has a syntax.
 */
type Terms = string;

export interface IndexEntry {
  ref: string;
  title: Terms;
  body: Terms;
  /** The topics of those who may find it. A topic holds no space. */
  audience: readonly string[];
}

interface TextQuery {
  /** An entry must hold them all. */
  terms: readonly { text: Terms; isPrefix: boolean }[];
  kinds: readonly string[];
  topics: readonly string[];
  limit: number;
}

/** An engine's own full-text index. Entries are named by their kind and `ref`. */
interface TextIndex {
  /** None of them may be there already. */
  add(kind: string, entries: readonly IndexEntry[]): Promise<void>;
  remove(kind: string, refs: readonly string[]): Promise<void>;
  clear(): Promise<void>;
  /** Best first, and of equals the one that was added last. */
  find(query: TextQuery): Promise<{ kind: string; ref: string }[]>;
}

/** Of more matches than this, only the latest are ranked, so that a common word stays cheap. */
const RANKED = 1000;

type Run = <Row>(query: RawBuilder<Row>) => Promise<Row[]>;

// Lists are bound as one JSON value, so that each statement is prepared once and has no limit on their length.
const json = JSON.stringify;

/** One term, which no word of a text or query can equal or begin. */
const topicTerm = (topic: string) => `§${Buffer.from(topic).toString("hex")}`;

const fts5 = (run: Run): TextIndex => ({
  async add(kind, entries) {
    const [last] = await run<{ id: number | null }>(sql`select max(id) as id from search_index`);
    const firstId = (last?.id ?? 0) + 1;
    await run(sql`
      insert into search_index (id, kind, ref)
      select ${firstId} + key, ${kind}, value from json_each(${json(entries.map(({ ref }) => ref))})`);
    const texts = entries.map(({ title, body, audience }) => [title, body, audience.map(topicTerm).join(" ")]);
    await run(sql`
      insert into search_index_terms (rowid, title, body, audience)
      select cast(${firstId} as integer) + key, value ->> 0, value ->> 1, value ->> 2 from json_each(${json(texts)})`);
  },
  async remove(kind, refs) {
    const removed = await run<{ id: number }>(sql`
      delete from search_index where kind = ${kind} and ref in (select value from json_each(${json(refs)})) returning id`);
    if (removed.length === 0) return;
    const ids = removed.map(({ id }) => id);
    await run(sql`delete from search_index_terms where rowid in (select value from json_each(${json(ids)}))`);
  },
  async clear() {
    await run(sql`delete from search_index`);
    await run(sql`insert into search_index_terms (search_index_terms) values ('delete-all')`);
  },
  async find({ terms, kinds, topics, limit }) {
    if (topics.length === 0) return [];
    const words = terms.map(({ text, isPrefix }) => `"${text}"${isPrefix ? "*" : ""}`).join(" AND ");
    // The topics pick the entries, so the index skips what the reader may not find. They stay out of the query that
    // ranks, because bm25 counts every entry that holds each of its terms. `+rowid` keeps that query one pass.
    return run(sql`
      with found as materialized (
        select id from search_index_terms cross join search_index on id = search_index_terms.rowid
        where search_index_terms match ${`${words} AND (${topics.map(topicTerm).join(" OR ")})`}
          and kind in (select value from json_each(${json(kinds)}))
        order by search_index_terms.rowid desc limit ${RANKED}
      ), best as materialized (
        select rowid as id, bm25(search_index_terms, 4, 1) as score from search_index_terms
        where search_index_terms match ${words}
          and rowid between (select coalesce(min(id), 0) from found) and (select coalesce(max(id), 0) from found)
          and +rowid in found
        order by score, id desc limit ${limit}
      )
      select kind, ref from best cross join search_index using (id) order by score, id desc`);
  },
});

const entriesTable = sql.table(`${POSTGRES_SCHEMA}.search_index`);

/** Written out as a tsvector, which no parser or dictionary of the database's locale then touches. */
function tsvectorOf({ title, body }: IndexEntry): string {
  const weighted = (terms: Terms, weight: string) => (terms ? terms.split(" ").map((term) => ({ term, weight })) : []);
  const terms = [...weighted(title, "A"), ...weighted(body, "C")];
  return terms.map(({ term, weight }, at) => `'${term}':${at + 1}${weight}`).join(" ");
}

const gin = (run: Run): TextIndex => ({
  async add(kind, entries) {
    const rows = entries.map((entry) => ({ ref: entry.ref, audience: entry.audience, terms: tsvectorOf(entry) }));
    await run(sql`
      insert into ${entriesTable} (kind, ref, audience, terms)
      select ${kind}, ref, audience, terms
      from json_to_recordset(${json(rows)}) as entry (ref text, audience text[], terms tsvector)`);
  },
  async remove(kind, refs) {
    await run(sql`delete from ${entriesTable} where kind = ${kind} and ref = any(${refs})`);
  },
  async clear() {
    await run(sql`delete from ${entriesTable}`);
  },
  find({ terms, kinds, topics, limit }) {
    const query = sql`${terms.map(({ text, isPrefix }) => `'${text}'${isPrefix ? ":*" : ""}`).join(" & ")}::tsquery`;
    // Materialized, or the planner may walk the ids backwards in the hope of early matches.
    return run(sql`
      with matches as materialized (
        select id from ${entriesTable} where terms @@ ${query} and kind = any(${kinds}) and audience && ${topics}
      )
      select kind, ref from ${entriesTable}
      where id = any(array(select id from matches order by id desc limit ${RANKED}))
      order by ts_rank(terms, ${query}, 1) desc, id desc limit ${limit}`);
  },
});

export function textIndex(db: Db): TextIndex {
  const run: Run = async (query) => (await query.execute(db)).rows;
  return db.getExecutor().adapter instanceof PostgresAdapter ? gin(run) : fts5(run);
}
