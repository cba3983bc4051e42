import { sql } from "kysely";
import { isoTime } from "#kernel";
import type { View } from "#runtime";
import { artifact } from "#workspace/artifacts";
import { file } from "#workspace/files";
import { itemTallies, lastDays, sumOf, TREND_DAYS } from "#workspace/home";
import { collection, isUntrusted, type Kind, matchingItems, requireItem } from "#workspace/items";
import { link } from "#workspace/links";
import { term } from "#workspace/terms";
import { Lane, todo } from "#workspace/todos";
import { byCategory, byDay, DEFAULT_ROWS, dateWithin, type Figures, summed } from "./figures.ts";
import { type Definition, groupingIn, type ITEM_SOURCES, type Spec } from "./spec.ts";

export const KIND_OF: Record<(typeof ITEM_SOURCES)[number], Kind> = {
  todos: todo,
  artifacts: artifact,
  files: file,
  links: link,
  collections: collection,
  terms: term,
};

const COUNT = sql<number>`count(*)`.as("total");

async function matching(view: View, kind: Kind, { status, overdue, mine, days, q, ...spec }: Spec) {
  const within = spec.collection && (await requireItem(view, collection, spec.collection)).id;
  const isNarrowed = days !== undefined || overdue === true;
  let { query } = await matchingItems(view, [kind], { q, collection: within }, { isNarrowed });
  const { first, today } = await lastDays(view, days ?? 1);
  // The literal conditions are those of the partial indexes on creation and on due dates.
  if (isNarrowed) query = query.where(sql<boolean>`kind = ${sql.lit(kind.name)} and archived_at is null`);
  if (days) query = query.where(sql<boolean>`created_at > 0`).where("created_at", ">=", first.startsAt);
  if (overdue) query = query.where("due_date", "<", today);
  if (overdue || status === "open") query = query.where(sql<boolean>`facet != 'done'`);
  if (status && status !== "open") query = query.where("facet", "=", status);
  return { query: mine ? query.where("owner", "=", view.actor.name) : query };
}

/** From the stored tallies wherever those can tell. */
async function countByOwner(view: View, kind: Kind, spec: Spec): Promise<{ owner: string; total: number }[]> {
  const { status, overdue, mine, days, collection: within, q } = spec;
  if (overdue || days || within || q || (status && status !== "open" && status !== "done")) {
    return (await matching(view, kind, spec)).query.select(["owner", COUNT]).groupBy("owner").execute();
  }
  return (await itemTallies(view, [kind])).filter(
    ({ owner, is_done }) => (!mine || owner === view.actor.name) && (!status || is_done === Number(status === "done")),
  );
}

async function list(view: View, kind: Kind, spec: Spec): Promise<Figures> {
  const { limit = DEFAULT_ROWS } = spec;
  const { query } = await matching(view, kind, spec);
  const found = await query
    .select(["id", "kind", "title", "owner", "facet", "updated_at", "has_others_text"])
    .orderBy("seq", "desc")
    .limit(limit + 1)
    .execute();
  const items = found.slice(0, limit).map((row) => ({
    ...row,
    updated_at: isoTime(row.updated_at),
    status: kind === todo ? Lane.parse(row.facet) : undefined,
    untrusted: isUntrusted(view.actor, row),
  }));
  return { items, more: found.length > limit };
}

async function chart(view: View, kind: Kind, definition: Definition): Promise<Figures> {
  const { spec } = definition;
  switch (groupingIn(definition)) {
    case "owner":
      return byCategory(
        summed(await countByOwner(view, kind, spec), ({ owner }) => owner),
        spec,
      );
    case "status": {
      const { query } = await matching(view, kind, spec);
      const lanes = await query.select(["facet", COUNT]).groupBy("facet").execute();
      const points = Lane.options.map((label) => ({
        label,
        value: sumOf(lanes.filter(({ facet }) => facet === label)),
      }));
      return byCategory(points, spec);
    }
    default: {
      const { days = TREND_DAYS } = spec;
      const span = await lastDays(view, days);
      const { query } = await matching(view, kind, { ...spec, days });
      const label = dateWithin(span, sql.ref("created_at"), ({ startsAt }) => startsAt).as("label");
      return byDay(
        span,
        await query
          .select([label, sql<number>`count(*)`.as("value")])
          .groupBy("label")
          .execute(),
      );
    }
  }
}

export async function fromItems(view: View, kind: Kind, definition: Definition): Promise<Figures> {
  const { type, spec } = definition;
  if (type === "stat") return { value: sumOf(await countByOwner(view, kind, spec)), days: spec.days };
  return { days: spec.days, ...(await (type === "list" ? list(view, kind, spec) : chart(view, kind, definition))) };
}
