import { z } from "zod";
import { setAddress } from "#bus/letters";
import { findMember } from "#bus/members";
import { conflict, forbidden, newSecret, SERVER, sha256 } from "#kernel";
import { ADMINS, type Change, memberTopic, type Services, type Session, type View, withLockout } from "#runtime";
import type { Db } from "#storage";
import { hashPassword, passwordMatches } from "./hashing.ts";
import { signInsReady } from "./readiness.ts";
import { endSessionsOf } from "./sessions.ts";

declare module "#storage" {
  interface Tables {
    passwords: { member: string; hash: string };
    password_links: { hash: string; member: string; expires_at: number; created_by: string | null };
  }
}

export const Password = z.string().max(1000);
export const NewPassword = Password.min(8);

export const passwordHashOf = async (db: Db, member: string) =>
  (await db.selectFrom("passwords").select("hash").where("member", "=", member).executeTakeFirst())?.hash;

/** An owner who was removed has no password either, and is not to get one. */
export const ownerNeedsPassword = async ({ db, settings: { OWNER_NAME, OWNER_PASSWORD } }: Services) =>
  OWNER_PASSWORD === undefined &&
  !(await passwordHashOf(db, OWNER_NAME)) &&
  (await findMember(db, OWNER_NAME))?.revoked_at === null;

export async function canAnyoneSignIn(services: Services): Promise<boolean> {
  await signInsReady(services);
  return (await services.db.selectFrom("passwords").select("member").limit(1).execute()).length > 0;
}

/** Ends every cookie and link that the old password stood behind. */
export async function savePassword(change: Change, member: string, hash: string): Promise<void> {
  const { db } = change;
  await db
    .insertInto("passwords")
    .values({ member, hash })
    .onConflict((row) => row.column("member").doUpdateSet({ hash }))
    .execute();
  await db.deleteFrom("password_links").where("member", "=", member).execute();
  await endSessionsOf(change, member);
  change.emit("password.changed", { subject: member, audience: [memberTopic(member)] });
}

/** Leaves a person no way in. */
export async function forgetSignIn(change: Change, member: string): Promise<void> {
  await change.db.deleteFrom("passwords").where("member", "=", member).execute();
  await change.db.deleteFrom("password_links").where("member", "=", member).execute();
  await setAddress(change, member, undefined);
  await endSessionsOf(change, member);
}

/** Returns its URL. A link that its person asked for by mail has no maker. */
export async function issuePasswordLink(
  { db, settings, emit }: Change,
  member: string,
  { expiresAt, maker }: { expiresAt: number; maker: string | null },
): Promise<string> {
  const token = newSecret("abl");
  await db
    .insertInto("password_links")
    .values({ hash: sha256(token), member, expires_at: expiresAt, created_by: maker })
    .execute();
  emit("password_link.created", { subject: member, audience: [ADMINS] });
  // In the fragment, so that the token reaches no proxy's log.
  return `${settings.PUBLIC_URL}/chat/setup#${token}`;
}

export async function checkCurrentPassword({ db, actor: { name }, services }: Session, given: string): Promise<void> {
  const verify = async () => (await passwordMatches(given, await passwordHashOf(db, name))) || undefined;
  if (!(await withLockout(services, [{ key: `password of ${name}`, failures: 5 }], verify)))
    throw forbidden("That is not your current password.");
}

export async function endPasswordLinksBy({ db }: Change, maker: string): Promise<void> {
  await db.deleteFrom("password_links").where("created_by", "=", maker).execute();
}

export const isPasswordFixed = ({ settings }: View, member: string) =>
  member === settings.OWNER_NAME && settings.OWNER_PASSWORD !== undefined;

export function checkPasswordIsTheirs(view: View, member: string): void {
  if (isPasswordFixed(view, member)) {
    throw conflict("The owner's password comes from the OWNER_PASSWORD setting. Change it there and restart.");
  }
}

export async function adoptOwnerPassword({ db, settings, write }: Services): Promise<void> {
  const { OWNER_NAME, OWNER_PASSWORD } = settings;
  if (OWNER_PASSWORD === undefined || (await findMember(db, OWNER_NAME))?.revoked_at !== null) return;
  const stored = await passwordHashOf(db, OWNER_NAME);
  if (stored && (await passwordMatches(OWNER_PASSWORD, stored))) return;
  const hash = await hashPassword(OWNER_PASSWORD);
  await write(SERVER, (change) => savePassword(change, OWNER_NAME, hash));
}
