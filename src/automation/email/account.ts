import { conflict } from "#kernel";
import { serverState } from "#runtime";
import type { Db } from "#storage";

export const PROVIDERS = ["postmark", "resend", "smtp"] as const;
/** `tls` is encrypted from the first byte. `starttls` must upgrade before anything is said. */
export const SECURITIES = ["starttls", "tls", "none"] as const;

export interface SmtpServer {
  host: string;
  port: number;
  security: (typeof SECURITIES)[number];
  username?: string | undefined;
}

export interface Receiving {
  /** The administrator who turned it on, whose items the mail becomes. */
  owner: string;
  visibility: "private" | "workspace";
  /** The password that Postmark presents, or the secret that Resend signs with. */
  sealedSecret: string;
}

/** The workspace's one way to send and receive email. */
export interface Account {
  provider: (typeof PROVIDERS)[number];
  /** An API key, or the SMTP password. */
  sealedSecret?: string | undefined;
  smtp?: SmtpServer | undefined;
  from: string;
  fromName: string;
  replyTo?: string | undefined;
  /** Addresses and `@domains`. While it is empty, any recipient is allowed. */
  allowed: string[];
  hourlyCap: number;
  receiving?: Receiving | undefined;
}

export const account = serverState<Account | null>("email");

export const isEmailSet = async (db: Db) => Boolean(await account.get(db));

export async function requireAccount(db: Db): Promise<Account> {
  const found = await account.get(db);
  if (!found) throw conflict("Email is not set up. An administrator can do that in Settings, under Email.");
  return found;
}

/** A domain does not take in its subdomains. */
export const isAllowed = ({ allowed }: Account, address: string) =>
  allowed.length === 0 || allowed.includes(address) || allowed.includes(address.slice(address.indexOf("@")));
