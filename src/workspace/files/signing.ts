import { DAY, HOUR } from "#kernel";
import type { View } from "#runtime";
import { type Listed, mayManage } from "#workspace/items";
import type { FileData } from "./kind.ts";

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

export function isSignedFor({ sealer, now }: View, item: File, token: string): boolean {
  try {
    const [id, round, holder, expiresAt] = sealer.unseal(token).split(" ");
    const isAllowed = holder === "owner" || item.visibility === "workspace";
    return id === item.id && Number(round) === item.data.link_round && isAllowed && Number(expiresAt) > now;
  } catch {
    return false;
  }
}
