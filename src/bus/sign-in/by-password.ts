// Signing in and choosing a password come before there is a credential, so these are no operations.
import { z } from "zod";
import { findMember } from "#bus/members";
import { Name, SERVER, sha256, unauthorized } from "#kernel";
import { type Services, type View, validate, withLockout } from "#runtime";
import { hashPassword, passwordMatches } from "./hashing.ts";
import { NewPassword, Password, passwordHashOf, savePassword } from "./passwords.ts";
import { signInsReady } from "./readiness.ts";
import { startSession } from "./sessions.ts";

const SignIn = z.object({ name: Name.optional(), password: Password });

/** Returns the new cookie's value. */
export async function signIn(services: Services, input: unknown, address: string) {
  const { db, settings, write } = services;
  const { name = settings.OWNER_NAME, password } = validate(SignIn, input);
  const byAddress = { key: `sign-in from ${address}`, failures: 5 };
  const byName = { key: `sign-in as ${sha256(name)}`, failures: 50 };

  await signInsReady(services);
  const token = await withLockout(services, [byAddress, byName], async () => {
    const hash = await passwordHashOf(db, name);
    if (!(await passwordMatches(password, hash)) || (await findMember(db, name))?.revoked_at !== null) return undefined;
    // The password may have changed while it was being checked.
    return write(SERVER, async (change) =>
      (await passwordHashOf(change.db, name)) === hash ? startSession(change, name) : undefined,
    );
  });
  if (!token) throw unauthorized("That name and password do not match.");
  return { name, token };
}

const Choice = z.object({ token: z.string(), password: NewPassword });

/** Spends a one-time link, and signs its person in. */
export async function choosePassword(services: Services, input: unknown) {
  const { token, password } = validate(Choice, input);
  async function holder({ db, now }: View) {
    const links = db.selectFrom("password_links").select("member").where("hash", "=", sha256(token));
    const link = await links.where("expires_at", ">", now).executeTakeFirst();
    if (!link)
      throw unauthorized(
        "This link was used or has expired. An administrator can make a new one, and so can `agent-bus password-link`.",
      );
    return link.member;
  }

  // Checked before the slow hash, so that a stranger cannot keep the server busy with it.
  await signInsReady(services);
  await holder(services.view(SERVER));
  const hash = await hashPassword(password);
  return services.write(SERVER, async (change) => {
    const name = await holder(change);
    await savePassword(change, name, hash);
    return { name, token: await startSession(change, name) };
  });
}
