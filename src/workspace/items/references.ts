// How a caller names an item: by its id, by the key that they gave it, or by its title.
import { conflict, isId, notFound, preview } from "#kernel";
import type { View } from "#runtime";
import { checkMay, mayEdit, mayManage, type Scope, visibleItems } from "./access.ts";
import type { Kind } from "./kind.ts";
import { fold, type Item, type ItemRow, withData } from "./store.ts";

export const titledItems = (view: View, kinds: readonly Kind[], title: string, scope?: Scope) =>
  visibleItems(view, kinds, scope).where("folded_title", "=", fold(title));

async function findRow(view: View, kinds: readonly Kind[], ref: string, scope?: Scope): Promise<ItemRow | undefined> {
  const { name } = view.actor;
  const narrowed = visibleItems(view, kinds, { ...scope, isNarrowed: true }).selectAll();
  // Never read as a title, or an item titled with another's id could stand in for it.
  if (isId(ref)) return narrowed.where("id", "=", ref).executeTakeFirst();

  const [only] = kinds.length === 1 ? kinds : [];
  if (only?.indexed) {
    const keyed = narrowed.where((item) => item.and({ owner: name, kind: only.name, key: fold(ref) }));
    const row = await keyed
      .where("archived_at", scope?.archived ? "is not" : "is", null)
      .orderBy("seq", "desc")
      .executeTakeFirst();
    if (row) return row;
  }

  const [first, second] = await titledItems(view, kinds, ref, scope)
    .selectAll()
    .orderBy((item) => item("owner", "=", name), "desc")
    .limit(2)
    .execute();
  if (first && second && (first.owner === name) === (second.owner === name)) {
    throw conflict(
      `More than one ${only?.noun ?? "item"} has that title, such as ${first.id} and ${second.id}. Give the id.`,
    );
  }
  return first;
}

const missing = (noun: string, ref: string, scope?: Scope) =>
  notFound(
    `You can see no ${noun} ${preview(ref, 60)}${scope?.archived ? " in the trash" : ""}. Take its id from a list or from search.`,
  );

/** Of several with that title, the caller's own comes before anyone else's. */
export async function findVisible<Data>(
  view: View,
  kind: Kind<Data>,
  ref: string,
  scope?: Scope,
): Promise<Item<Data> | undefined> {
  const row = await findRow(view, [kind], ref, scope);
  return row && withData(kind, row);
}

export async function requireItem<Data>(view: View, kind: Kind<Data>, ref: string, scope?: Scope): Promise<Item<Data>> {
  const item = await findVisible(view, kind, ref, scope);
  if (!item) throw missing(kind.noun, ref, scope);
  return item;
}

export async function requireAnyItem(view: View, kinds: readonly Kind[], ref: string, scope?: Scope) {
  const row = await findRow(view, kinds, ref, scope);
  const kind = kinds.find(({ name }) => name === row?.kind);
  if (!row || !kind) throw missing("item", ref, scope);
  return { kind, item: withData(kind, row) };
}

/** `not_found` for one that the caller may not see, and `forbidden` for one that they may only see. */
const requireWith =
  (right: typeof mayEdit) =>
  async <Data>(view: View, kind: Kind<Data>, ref: string): Promise<Item<Data>> => {
    const item = await requireItem(view, kind, ref);
    checkMay(right, view, kind, item);
    return item;
  };

export const requireEditable = requireWith(mayEdit);
export const requireManaged = requireWith(mayManage);
