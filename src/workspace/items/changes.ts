import { isDeepStrictEqual } from "node:util";
import { conflict, invalid, newId } from "#kernel";
import { type Change, hook } from "#runtime";
import { audienceOf, checkMay, mayEdit, mayManage, shelfOf } from "./access.ts";
import { type Content, type Indexed, type Kind, type Visibility, visibilitiesOf } from "./kind.ts";
import { fold, type Item } from "./store.ts";

/** After any change, the trash included. A new item has no `before`. */
export const itemSaved = hook<{ before?: Item; item: Item }>("item saved");
/** Before an item goes for good. Rows that refer to it `on delete cascade` need no reaction. */
export const itemDestroying = hook<Item>("item about to be destroyed");

const NOT_INDEXED: Indexed = { facet: null, position: null, due_date: null, key: null };

/** What is left undefined stays as it is. */
export interface ItemPatch<Data> {
  title?: string | undefined;
  body?: string | undefined;
  data?: { [Field in keyof Data]?: Data[Field] | undefined };
  visibility?: Visibility | undefined;
  /** The text was fetched or extracted, so it is untrusted even for its owner. */
  isFromOutside?: boolean;
  /** Content that is kept outside the item, such as a table's rows, has changed. */
  isChangedElsewhere?: boolean;
}

type Draft<Data> = Omit<ItemPatch<Data>, "data"> & Omit<Content<Data>, "body"> & { owner?: string };

export function createItem<Data>(change: Change, kind: Kind<Data>, draft: Draft<Data>): Promise<Item<Data>> {
  const { title, data, body = "", owner = change.actor.name, visibility = visibilitiesOf(kind)[0] } = draft;
  const has_others_text = bringsOthersText(change, owner, draft) ? 1 : 0;
  const item = { id: newId(kind.idPrefix), title, data, body, owner, visibility, has_others_text } as const;
  return store(change, kind, "created", { ...item, created_at: change.now, archived_at: null });
}

/** A member's edit. With `version`, it is refused if the item has changed since they read it. */
export function editItem<Data>(
  change: Change,
  kind: Kind<Data>,
  item: Item<Data>,
  patch: ItemPatch<Data> & { version?: number | undefined },
): Promise<Item<Data>> {
  const isReshared = patch.visibility !== undefined && patch.visibility !== item.visibility;
  checkMay(isReshared ? mayManage : mayEdit, change, kind, item);
  if (patch.version !== undefined && patch.version !== item.version) {
    throw conflict(
      `This ${kind.noun} is now at version ${item.version}, changed by ${item.updated_by}. Read it again, then redo your change.`,
    );
  }
  return saveItem(change, kind, item, patch);
}

/** Applies a change that has been allowed. */
export function saveItem<Data>(
  change: Change,
  kind: Kind<Data>,
  before: Item<Data>,
  patch: ItemPatch<Data>,
): Promise<Item<Data>> {
  const { title = before.title, body = before.body, visibility = before.visibility } = patch;
  const given = Object.entries(patch.data ?? {}).filter(([, value]) => value !== undefined);
  const data = { ...before.data, ...Object.fromEntries(given) };
  const isRewritten =
    patch.isChangedElsewhere || title !== before.title || body !== before.body || !isDeepStrictEqual(data, before.data);
  const has_others_text = isRewritten && bringsOthersText(change, before.owner, patch) ? 1 : before.has_others_text;
  return store(change, kind, "updated", { ...before, title, body, data, visibility, has_others_text }, before);
}

export function archiveItem<Data>(change: Change, kind: Kind<Data>, item: Item<Data>): Promise<Item<Data>> {
  checkMay(mayManage, change, kind, item);
  return store(change, kind, "archived", { ...item, archived_at: change.now }, item);
}

export function restoreItem<Data>(change: Change, kind: Kind<Data>, item: Item<Data>): Promise<Item<Data>> {
  checkMay(mayManage, change, kind, item);
  return store(change, kind, "restored", { ...item, archived_at: null }, item);
}

export async function destroyItem<Data>(change: Change, kind: Kind<Data>, item: Item<Data>): Promise<void> {
  checkMay(mayManage, change, kind, item);
  await change.trigger(itemDestroying, item);
  await change.db.deleteFrom("items").where("id", "=", item.id).execute();
  announce(change, kind, "deleted", item);
}

/** An event about an item, for those who may see it. Those who saw it `before` hear once more, to drop it from their pages. */
export function announce({ emit }: Change, kind: Kind, verb: string, item: Unsaved<unknown>, before = item): number {
  const audience = [...new Set([...audienceOf(kind, item), ...audienceOf(kind, before)])];
  return emit(`${kind.name}.${verb}`, {
    subject: item.id,
    audience,
    data: { item_type: kind.name, owner: item.owner },
  });
}

const bringsOthersText = (
  { actor }: Change,
  owner: string,
  { isFromOutside }: Pick<ItemPatch<unknown>, "isFromOutside">,
) => isFromOutside || actor.name !== owner || actor.cause.untrusted;

type Unsaved<Data> = Content<Data> &
  Pick<Item, "id" | "owner" | "visibility" | "has_others_text" | "created_at" | "archived_at">;

async function store<Data>(change: Change, kind: Kind<Data>, verb: string, next: Unsaved<Data>, before?: Item<Data>) {
  const { db, actor, now } = change;
  if (!visibilitiesOf(kind).includes(next.visibility)) {
    throw invalid(`The visibility of this ${kind.noun} must be one of: ${visibilitiesOf(kind).join(", ")}.`);
  }
  const item: Item<Data> = {
    ...next,
    ...NOT_INDEXED,
    ...kind.indexed?.(next.data),
    kind: kind.name,
    folded_title: fold(next.title),
    shelf: shelfOf(kind, next),
    version: (before?.version ?? 0) + 1,
    seq: announce(change, kind, verb, next, before),
    chars: next.title.length + (await kind.render(next, db)).length,
    updated_by: actor.name,
    updated_at: now,
  };
  await checkKeyIsFree(change, kind, item);

  const { id, ...row } = { ...item, data: JSON.stringify(item.data) };
  if (before) await db.updateTable("items").set(row).where("id", "=", id).execute();
  else
    await db
      .insertInto("items")
      .values({ id, ...row })
      .execute();
  await change.trigger(itemSaved, { ...(before && { before }), item });
  return item;
}

async function checkKeyIsFree({ db }: Change, kind: Kind, { id, owner, key, archived_at }: Item) {
  if (key === null || archived_at !== null) return;
  const holder = await db
    .selectFrom("items")
    .select("id")
    .where((item) => item.and({ owner, kind: kind.name, key }))
    .where("archived_at", "is", null)
    .executeTakeFirst();
  if (holder && holder.id !== id)
    throw conflict(`The ${kind.noun} ${holder.id} already has that key. Change or delete it first.`);
}
