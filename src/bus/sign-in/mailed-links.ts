import { newSecret, sha256 } from "#kernel";
import { type Change, on, prunes, type View } from "#runtime";
import { signedOutEverywhere } from "./sessions.ts";

interface MailedLink {
  hash: string;
  member: string;
  purpose: keyof typeof PAGES;
  /** Where it was sent. */
  address: string;
  expires_at: number;
}

declare module "#storage" {
  interface Tables {
    mailed_links: MailedLink;
  }
}

const PAGES = { sign_in: "link", confirm: "confirm-email" };

/** Returns its URL. The page asks for a click before it spends the token, so a mail scanner's visit does not. */
export async function issueLink({ db, settings }: Change, link: Omit<MailedLink, "hash">): Promise<string> {
  const token = newSecret("abm");
  await db
    .insertInto("mailed_links")
    .values({ ...link, hash: sha256(token) })
    .execute();
  return `${settings.PUBLIC_URL}/chat/${PAGES[link.purpose]}#${token}`;
}

export const liveLinks = ({ db, now }: View, purpose: MailedLink["purpose"]) =>
  db.selectFrom("mailed_links").selectAll().where("purpose", "=", purpose).where("expires_at", ">", now);

export const findLink = (view: View, purpose: MailedLink["purpose"], token: string) =>
  liveLinks(view, purpose).where("hash", "=", sha256(token)).executeTakeFirst();

export async function endLinks({ db }: Change, which: Pick<MailedLink, "member"> & Partial<MailedLink>) {
  await db
    .deleteFrom("mailed_links")
    .where((link) => link.and(which))
    .execute();
}

export const mailedLinkUpkeep = [
  on(signedOutEverywhere, (change, { member }) => endLinks(change, { member })),
  prunes("mailed_links", ["hash"], (row, { now }) => row("expires_at", "<=", now)),
];
