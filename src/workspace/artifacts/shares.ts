import { randomInt } from "node:crypto";
import type { Change, View } from "#runtime";
import type { Db } from "#storage";
import { findItem, type Listed, mayManage } from "#workspace/items";
import { type Artifact, type ArtifactData, artifact } from "./kind.ts";

declare module "#storage" {
  interface Tables {
    artifact_shares: { item_id: string; slug: string; password_hash: string | null };
  }
}

export const VIEW_PATH = "/share/a/";
export const PAGE_PATH = "/p/";

const SLUG_LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
const newSlug = () => Array.from({ length: 10 }, () => SLUG_LETTERS[randomInt(SLUG_LETTERS.length)]).join("");

export const isOpenToStrangers = ({ visibility, archived_at }: Listed) =>
  (visibility === "unlisted" || visibility === "public") && archived_at === null;

/** A slug is for good, so a link that was sent out works again when its artifact is shared again. */
export async function ensureSlug({ db }: Change, { id }: Listed): Promise<void> {
  await db
    .insertInto("artifact_shares")
    .values({ item_id: id, slug: newSlug(), password_hash: null })
    .onConflict((row) => row.column("item_id").doNothing())
    .execute();
}

/** How each of these is shared, as far as the caller may know. */
export async function sharesOf({ db, actor, settings }: View, items: readonly Listed[]) {
  const ids = items.map(({ id }) => id);
  const rows =
    ids.length > 0 ? await db.selectFrom("artifact_shares").selectAll().where("item_id", "in", ids).execute() : [];
  return (item: Listed<ArtifactData>) => {
    const share = rows.find(({ item_id }) => item_id === item.id);
    const isOpen = isOpenToStrangers(item);
    const urlAt = (path: string) => (share && isOpen ? settings.PUBLIC_URL + path + share.slug : null);
    return {
      public_slug: share && (isOpen || mayManage(actor, item)) ? share.slug : null,
      view_url: urlAt(VIEW_PATH),
      share_url: item.data.type === "html" ? urlAt(PAGE_PATH) : null,
      has_password: Boolean(share?.password_hash),
    };
  };
}

export interface Share {
  slug: string;
  password_hash: string | null;
  item: Artifact;
}

/** What a stranger's link leads to. The caller still has to ask for its password, if it has one. */
export async function findShare(db: Db, slug: string): Promise<Share | undefined> {
  const share = await db.selectFrom("artifact_shares").selectAll().where("slug", "=", slug).executeTakeFirst();
  const item = share && (await findItem(db, artifact, share.item_id));
  return item && isOpenToStrangers(item) ? { ...share, item } : undefined;
}
