import type { SearchSource } from "#bus/search";
import { audienceOf } from "./access.ts";
import { type Kind, toolsetOf } from "./kind.ts";
import { withData } from "./store.ts";

/** Makes a kind findable by its title and its rendering. What is in the trash is not found. */
export const searchSourceOf = (kind: Kind): SearchSource => ({
  kind: kind.name,
  toolset: toolsetOf(kind),
  changedBy: (events) => events.filter(({ type }) => type.startsWith(`${kind.name}.`)).map(({ subject }) => subject),
  async refsAfter(db, after, limit) {
    // A kind's ids share a prefix, so they are one range of the primary key.
    const rows = await db
      .selectFrom("items")
      .select("id")
      .where("id", ">", after || `${kind.idPrefix}_`)
      .where("id", "<", `${kind.idPrefix}_g`)
      .orderBy("id")
      .limit(limit)
      .execute();
    return rows.map(({ id }) => id);
  },
  async load(db, refs) {
    const documents = [];
    for (const row of await db.selectFrom("items").selectAll().where("id", "in", refs).orderBy("seq").execute()) {
      if (row.archived_at !== null || row.kind !== kind.name) continue;
      const body = await kind.render(withData(kind, row), db);
      documents.push({
        ref: row.id,
        title: row.title,
        body,
        audience: audienceOf(kind, row),
        updatedAt: row.updated_at,
      });
    }
    return documents;
  },
});
