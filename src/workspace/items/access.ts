// The one rule of access. It is stated twice, as a query and as an audience, and a test holds the two together.
import { type Expression, expressionBuilder, type SqlBool, sql } from "kysely";
import { type Actor, forbidden } from "#kernel";
import { ADMINS, memberTopic, toolsetTopic, type View } from "#runtime";
import type { Tables } from "#storage";
import { type Kind, toolsetOf, type Visibility, visibilitiesOf } from "./kind.ts";
import type { Listed } from "./store.ts";

const SHARED: readonly Visibility[] = ["workspace", "public"];

type Ownership = Pick<Listed, "owner" | "visibility" | "archived_at">;

export const isShared = ({ visibility, archived_at }: Ownership) => SHARED.includes(visibility) && archived_at === null;

const sharedShelf = (kind: Kind) => kind.name;
const ownShelf = (kind: Kind, owner: string, archived: boolean) => `${kind.name} ${owner}${archived ? " trash" : ""}`;

/** A member's list reads two shelves of an index, their own and the shared one, however much else there is. */
export const shelfOf = (kind: Kind, item: Ownership) =>
  isShared(item) ? sharedShelf(kind) : ownShelf(kind, item.owner, item.archived_at !== null);

/** Reads only the kind, shelf, visibility, owner and `archived_at` of whatever is named `items`. */
export function accessRule(actor: Actor, kinds: readonly Kind[], archived: boolean): Expression<SqlBool> {
  const item = expressionBuilder<Tables, "items">();
  const allowed = kinds.filter((kind) => actor.toolsets.includes(toolsetOf(kind)));
  if (allowed.length === 0) return item.lit(false);

  if (actor.company)
    return archived
      ? item.lit(false)
      : item("items.shelf", "in", allowed.map(sharedShelf)).and("items.archived_at", "is", null);

  const place = item("items.archived_at", archived ? "is not" : "is", null);
  if (actor.isAdmin && allowed.some((kind) => visibilitiesOf(kind).some((each) => each !== "personal"))) {
    const names = allowed.map(({ name }) => name);
    const isOpen = item("items.visibility", "!=", "personal").or("items.owner", "=", actor.name);
    return item.and([place, item("items.kind", "in", names), isOpen]);
  }
  const shelves = allowed.flatMap((kind) => [sharedShelf(kind), ownShelf(kind, actor.name, archived)]);
  return item.and([place, item("items.shelf", "in", shelves)]);
}

export interface Scope {
  /** Those in the trash, in place of those in use. */
  archived?: boolean | undefined;
  /** A join or a list of ids will pick the rows. SQLite keeps no statistics, and would walk a whole shelf first. */
  isNarrowed?: boolean;
}

/** The items of these kinds that the caller may see. */
export function visibleItems(
  { db, actor }: View,
  kinds: readonly Kind[],
  { archived = false, isNarrowed }: Scope = {},
) {
  const isVisible = accessRule(actor, kinds, archived);
  return db.selectFrom("items").where(isNarrowed ? sql<boolean>`(${isVisible}) is true` : isVisible);
}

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
