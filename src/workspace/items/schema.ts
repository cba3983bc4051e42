import { z } from "zod";
import { type Actor, Id, isoTime } from "#kernel";
import type { View } from "#runtime";
import { mayEdit, mayManage } from "./access.ts";
import { collectionsHolding } from "./filing.ts";
import { VISIBILITIES } from "./kind.ts";
import type { Listed } from "./store.ts";

export const MAX_TITLE_CHARS = 300;
export const Title = z.string().trim().min(1).max(MAX_TITLE_CHARS).describe(`Up to ${MAX_TITLE_CHARS} characters`);
export const ItemRef = Id.describe("Its id, or its exact title");
export const Version = z.int().optional().describe("Fail if it has changed since this version");
export const Sharing = z
  .enum(["private", "workspace"])
  .optional()
  .describe("private (a new item's default) or workspace");

/** Spread into the input of whatever creates or changes an item, and passed to `fileItem`. */
export const Filing = {
  collection: Title.optional().describe("File it in this collection, by name or id. A new name makes one"),
  collections: z.array(Title).max(20).optional().describe("Or in up to 20"),
};

/** Names optional fields to empty, since a model's null means "leave it". Over REST, a null or empty field does the same. */
export const Clear = <const Field extends string>(...fields: [Field, ...Field[]]) =>
  z.array(z.enum(fields)).default([]).describe("Fields to empty");

/** What every kind shows. A kind extends it with its own fields. */
export const ItemShape = z.object({
  id: z.string(),
  kind: z.string(),
  title: z.string(),
  owner: z.string(),
  visibility: z.enum(VISIBILITIES),
  version: z.int(),
  collections: z.array(z.string()),
  updated_by: z.string(),
  created_at: z.string(),
  updated_at: z.string(),
  archived_at: z.string().optional(),
  can_edit: z.boolean(),
  can_manage: z.boolean(),
  untrusted: z.boolean(),
});

export const isUntrusted = (reader: Actor, item: Pick<Listed, "owner" | "has_others_text">) =>
  item.owner !== reader.name || item.has_others_text === 1;

/** The common fields, with `data` beside them. An operation's output schema picks what it shows. */
export async function presentItems<Row extends Listed<object>>(view: View, items: readonly Row[]) {
  const { actor } = view;
  const collectionsOf = await collectionsHolding(view, items);
  return items.map((item) => ({
    ...(item.data as Row["data"]),
    id: item.id,
    kind: item.kind,
    title: item.title,
    owner: item.owner,
    visibility: item.visibility,
    version: item.version,
    collections: collectionsOf(item.id).map(({ title }) => title),
    updated_by: item.updated_by,
    created_at: isoTime(item.created_at),
    updated_at: isoTime(item.updated_at),
    ...(item.archived_at !== null && { archived_at: isoTime(item.archived_at) }),
    can_edit: mayEdit(actor, item),
    can_manage: mayManage(actor, item),
    // Anyone can file a shared item in a collection whose name they chose.
    untrusted: [item, ...collectionsOf(item.id)].some((each) => isUntrusted(actor, each)),
  }));
}

type Presented<Data> = z.input<typeof ItemShape> & Data;

export const presentItem = async <Data extends object>(view: View, item: Listed<Data>) =>
  (await presentItems(view, [item]))[0] as Presented<Data>;
