// Items are tallied as they change, so that counting them costs the same however many there are.
import { sql } from "kysely";
import { on, type View } from "#runtime";
import { type Db, type Flag, prepared } from "#storage";
import { accessRule, type Item, itemDestroying, itemSaved, type Kind } from "#workspace/items";
import { todo } from "#workspace/todos";

type Tally = Pick<Item, "kind" | "owner" | "visibility" | "shelf"> & { is_done: Flag; total: number };

declare module "#storage" {
  interface Tables {
    /** Of those outside the trash. */
    item_tallies: Tally;
  }
}

const addTo = prepared((db, { kind, owner, visibility, shelf, is_done, total }: Tally) =>
  db
    .insertInto("item_tallies")
    .values({ kind, owner, visibility, shelf, is_done, total })
    .onConflict((row) =>
      row
        .columns(["kind", "owner", "visibility", "is_done"])
        .doUpdateSet({ total: sql`item_tallies.total + excluded.total` }),
    ),
);

const isDone = ({ kind, facet }: Item) => kind === todo.name && facet === "done";

const isTalliedAlike = (one: Item, other: Item) =>
  one.shelf === other.shelf && one.visibility === other.visibility && isDone(one) === isDone(other);

async function tally(db: Db, item: Item, total: number): Promise<void> {
  if (item.archived_at === null) await addTo(db, { ...item, is_done: isDone(item) ? 1 : 0, total });
}

export const itemTallying = [
  on(itemSaved, async ({ db }, { before, item }) => {
    if (before && isTalliedAlike(before, item)) return;
    if (before) await tally(db, before, -1);
    await tally(db, item, 1);
  }),
  on(itemDestroying, ({ db }, item) => tally(db, item, -1)),
];

/** Of the items that the caller may see. A tally stands in for its items before the one rule of access. */
export function itemTallies({ db, actor }: View, kinds: readonly Kind[]): Promise<Tally[]> {
  const asItems = db.selectFrom("item_tallies").selectAll().select(sql<null>`cast(null as bigint)`.as("archived_at"));
  return db
    .selectFrom(asItems.as("items"))
    .selectAll()
    .where(accessRule(actor, kinds, false))
    .where("total", ">", 0)
    .execute();
}

export const sumOf = (tallies: readonly { total: number }[]) => tallies.reduce((sum, { total }) => sum + total, 0);
