import { plural } from "#kernel";
import type { Change } from "#runtime";
import type { Db, Tables } from "#storage";
import type { SourceState } from "../tables.ts";
import { Outcome, type Result } from "../updating.ts";

export type Entry = Omit<Tables["knowledge_pass_sources"], "outcomes"> & { outcomes: Result[] };

export async function checklistOf(db: Db, passId: string): Promise<Entry[]> {
  const query = db.selectFrom("knowledge_pass_sources").selectAll().where("pass_id", "=", passId).orderBy("number");
  return (await query.execute()).map((row) => ({ ...row, outcomes: JSON.parse(row.outcomes) }));
}

/** Adds to the outcomes of the source's earlier parts. A source that was destroyed has no entry left. */
export async function tick({ db }: Change, { pass_id, number }: Entry, state: SourceState, results: readonly Result[]) {
  const earlier = await db
    .selectFrom("knowledge_pass_sources")
    .select("outcomes")
    .where((row) => row.and({ pass_id, number }))
    .executeTakeFirst();
  await db
    .updateTable("knowledge_pass_sources")
    .set({ state, outcomes: JSON.stringify([...JSON.parse(earlier?.outcomes ?? "[]"), ...results]) })
    .where((row) => row.and({ pass_id, number }))
    .execute();
}

export function countsOf(entries: readonly Entry[]) {
  const outcomes = entries.flatMap((entry) => entry.outcomes);
  const count = (name: string) => outcomes.filter(({ outcome }) => outcome === name).length;
  const inState = (...states: SourceState[]) => entries.filter(({ state }) => states.includes(state)).length;
  return {
    sources: entries.length,
    waiting: inState("waiting"),
    read: inState("read", "partly_read"),
    unparsed: inState("unparsed"),
    refused: inState("refused"),
    ...(Object.fromEntries(Outcome.options.map((name) => [name, count(name)])) as Record<Result["outcome"], number>),
  };
}

/** In numbers alone, so that it can go wherever its run or its event does. */
export function summaryOf(entries: readonly Entry[]): string {
  const { sources, waiting, read, unparsed, refused, ...outcomes } = countsOf(entries);
  const { created, appended, revised, held, contradicted, retracted } = outcomes;
  const changes = [
    created > 0 && plural(created, "new page"),
    appended > 0 && plural(appended, "addition"),
    revised > 0 && plural(revised, "revision"),
    held > 0 && `${plural(held, "update")} held for a person`,
    contradicted > 0 && plural(contradicted, "contradiction"),
    retracted > 0 && `${plural(retracted, "page")} no longer borne out`,
  ].filter(Boolean);
  const howMany = waiting > 0 ? `${read} of ${plural(sources, "source")}` : plural(read, "source");
  return [
    read + waiting + unparsed + refused === 0 && "There was nothing new to read.",
    (read + waiting > 0 || changes.length > 0) && `Read ${howMany}: ${changes.join(", ") || "nothing new"}.`,
    unparsed > 0 &&
      `The model's answer could not be parsed for ${plural(unparsed, "source")}. It changed nothing, and the next pass tries again.`,
    refused > 0 && `The model's provider refused ${plural(refused, "source")}, which the next pass tries last.`,
  ]
    .filter(Boolean)
    .join(" ");
}
