import { z } from "zod";
import type { ItemTitles } from "#bus/activity";
import { BusError } from "#kernel";
import { operation, type Session, type View } from "#runtime";
import { collection, ItemRef, requireItem } from "#workspace/items";
import { table } from "#workspace/tables";
import { Figures } from "./figures.ts";
import { fromActivity } from "./from-activity.ts";
import { fromItems, KIND_OF } from "./from-items.ts";
import { checkAgainstTable, fromTable } from "./from-table.ts";
import { widget } from "./kind.ts";
import { checkFields, Definition } from "./spec.ts";

const READS = { who: "member", effect: "read", toolset: "workspace" } as const;

/** What was sound when it was saved can stop being so, and one viewer may see a table that another does not. */
function asProblem(error: unknown): Figures {
  if (!(error instanceof BusError)) throw error;
  if (error.code === "not_found") return { problem: "What it reads has been deleted, or is not shared with you." };
  // It may quote the names of someone else's columns.
  if (error.code === "invalid" || error.code === "conflict") return { problem: error.message, untrusted: true };
  throw error;
}

async function figuresOf(session: Session, titlesOf: ItemTitles, definition: Definition): Promise<Figures> {
  const { source } = definition;
  checkFields(definition);
  if (source === "activity") return fromActivity(session, titlesOf, definition);
  return source === "table" ? fromTable(session, definition) : fromItems(session, KIND_OF[source], definition);
}

/** Refuses what could not be read. Names become ids, so that it means the same to every viewer and after a rename. */
export async function settled(view: View, definition: Definition): Promise<Definition> {
  const { type, source } = definition;
  const spec = { ...definition.spec };
  checkFields(definition);
  if (spec.collection) spec.collection = (await requireItem(view, collection, spec.collection)).id;
  if (spec.table) spec.table = (await requireItem(view, table, spec.table)).id;
  if (source === "table") await checkAgainstTable(view, definition);
  return { type, source, spec };
}

export const readWidget = (titlesOf: ItemTitles) =>
  operation({
    ...READS,
    name: "read_widget",
    summary: "Read what a widget shows you now: its number, its rows or its bars.",
    http: "GET /widgets/:id/figures",
    input: z.object({ id: ItemRef }),
    output: Figures,
    async run(session, { id }) {
      const { data } = await requireItem(session, widget, id);
      return figuresOf(session, titlesOf, data).catch(asProblem);
    },
  });

export const previewWidget = (titlesOf: ItemTitles) =>
  operation({
    ...READS,
    name: "preview_widget",
    summary: "Read what a widget would show you, without saving it.",
    http: "GET /widget-preview",
    unlisted: true,
    input: Definition,
    output: Figures,
    run: (session, definition) => figuresOf(session, titlesOf, definition).catch(asProblem),
  });
