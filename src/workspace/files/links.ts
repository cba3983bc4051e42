import { DAY, HOUR, notFound, SERVER, secretsMatch } from "#kernel";
import type { Services, View } from "#runtime";
import { findBlob, type StoredBlob } from "#workspace/blobs";
import { findItem, type Listed, mayManage } from "#workspace/items";
import { type FileData, file } from "./kind.ts";

export const LINK_LIFETIMES = { hour: HOUR, day: DAY, week: 7 * DAY } as const;

type File = Listed<FileData>;

/** The name is for people and for saving. It plays no part in finding the file. */
const urlOf = ({ settings }: View, { id, title }: File, token: string) =>
  `${settings.PUBLIC_URL}/f/${id}/${token}/${encodeURIComponent(title).replace(/[()]/g, (sign) => (sign === "(" ? "%28" : "%29"))}`;

export const publicUrl = (view: View, item: File) =>
  item.data.public_token === null ? undefined : urlOf(view, item, item.data.public_token);

/** A link made for a mere reader also ends when the file stops being shared with the workspace. */
export function signedLink(view: View, item: File, lifetimeMs: number) {
  const expiresAt = view.now + lifetimeMs;
  const holder = mayManage(view.actor, item) ? "owner" : "reader";
  const token = view.sealer.seal([item.id, item.data.link_round, holder, expiresAt].join(" "));
  return { url: urlOf(view, item, token), expiresAt };
}

function isSignedFor({ sealer, now }: View, item: File, token: string): boolean {
  try {
    const [id, round, holder, expiresAt] = sealer.unseal(token).split(" ");
    const isAllowed = holder === "owner" || item.visibility === "workspace";
    return id === item.id && Number(round) === item.data.link_round && isAllowed && Number(expiresAt) > now;
  } catch {
    return false;
  }
}

export async function contentOf({ db }: Pick<View, "db">, item: File): Promise<{ blob: StoredBlob; name: string }> {
  const blob = await findBlob(db, item.data.blob_id);
  if (!blob) throw notFound("That file has just been deleted.");
  return { blob, name: item.title };
}

/** For whoever has the link. A wrong link and one that has ended look the same. */
export async function followLink(services: Services, id: string, token: string) {
  const view = services.view(SERVER);
  const item = await findItem(view.db, file, id);
  const opens = (found: File) =>
    (found.data.public_token !== null && secretsMatch(token, found.data.public_token)) ||
    isSignedFor(view, found, token);
  if (item?.archived_at === null && opens(item)) return contentOf(view, item);
  throw notFound("This link is wrong, has expired or was taken back. Ask its sender for a new one.");
}
