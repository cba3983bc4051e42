// The one rule of access. It is stated twice, as a query and as an audience, and a test holds the two together.
import { type Actor, conflict, forbidden, notFound, preview } from "#kernel";
import { ADMINS, memberTopic, toolsetTopic, type View } from "#runtime";
import { type Kind, toolsetOf, type Visibility } from "./kind.ts";
import { fold, type Item, type Listed, withData } from "./store.ts";

const SHARED: readonly Visibility[] = ["workspace", "public"];

type Ownership = Pick<Listed, "owner" | "visibility" | "archived_at">;

/** The items of these kinds that the caller may see: those in use, or those in the trash. */
export function visibleItems({ db, actor }: View, kinds: readonly Kind[], { archived = false } = {}) {
  const names = kinds.filter((kind) => actor.toolsets.includes(toolsetOf(kind))).map(({ name }) => name);
  return db
    .selectFrom("items")
    .where((item) => (names.length > 0 ? item("items.kind", "in", names) : item.lit(false)))
    .where("items.archived_at", archived ? "is not" : "is", null)
    .where((item) => {
      const isMine = item("items.owner", "=", actor.name);
      if (actor.isAdmin) return item.or([isMine, item("items.visibility", "!=", "personal")]);
      return archived ? isMine : item.or([isMine, item("items.visibility", "in", SHARED)]);
    });
}

export const titledItems = (view: View, kinds: readonly Kind[], title: string, options?: { archived?: boolean }) =>
  visibleItems(view, kinds, options).where("folded_title", "=", fold(title));

export const isShared = ({ visibility, archived_at }: Ownership) => SHARED.includes(visibility) && archived_at === null;

/** The topics of those who may see it. */
export function audienceOf(kind: Kind, item: Ownership): string[] {
  if (item.visibility === "personal") return [memberTopic(item.owner)];
  return [memberTopic(item.owner), ADMINS, ...(isShared(item) ? [toolsetTopic(toolsetOf(kind))] : [])];
}

/** Sharing it, and putting it in the trash or taking it out. */
export const mayManage = (actor: Actor, { owner }: Ownership) => actor.isAdmin || owner === actor.name;
export const mayEdit = (actor: Actor, item: Ownership) => mayManage(actor, item) || item.visibility === "workspace";

export function checkMay(right: typeof mayEdit, { actor }: View, kind: Kind, item: Ownership): void {
  if (!right(actor, item))
    throw forbidden(`Only its owner (${item.owner}) or an administrator can do that to this ${kind.noun}.`);
}

/** By its id, or else by its title, where the caller's own comes before anyone else's. */
export async function findVisible<Data>(
  view: View,
  kind: Kind<Data>,
  ref: string,
  options?: { archived?: boolean },
): Promise<Item<Data> | undefined> {
  const { name } = view.actor;
  const visible = visibleItems(view, [kind], options).selectAll();
  const byId = await visible.where("id", "=", ref).executeTakeFirst();
  if (byId) return withData(kind, byId);

  const titled = visible.where("folded_title", "=", fold(ref));
  const [first, second] = await titled
    .orderBy((item) => item("owner", "=", name), "desc")
    .limit(2)
    .execute();
  if (first && second && (first.owner === name) === (second.owner === name)) {
    throw conflict(`More than one ${kind.noun} has that title, such as ${first.id} and ${second.id}. Give the id.`);
  }
  return first && withData(kind, first);
}

export async function requireItem<Data>(
  view: View,
  kind: Kind<Data>,
  ref: string,
  options?: { archived?: boolean },
): Promise<Item<Data>> {
  const item = await findVisible(view, kind, ref, options);
  if (item) return item;
  const place = options?.archived ? " in the trash" : "";
  throw notFound(`You can see no ${kind.noun} ${preview(ref, 60)}${place}. Take its id from a list or from search.`);
}

/** By its id alone, which says what kind it is. */
export async function requireAnyItem(view: View, kinds: readonly Kind[], id: string, options?: { archived?: boolean }) {
  const kind = kinds.find(({ idPrefix }) => id.startsWith(`${idPrefix}_`));
  if (!kind) throw notFound(`You can see no item ${preview(id, 60)}. Take its id from a list or from search.`);
  return { kind, item: await requireItem(view, kind, id, options) };
}
