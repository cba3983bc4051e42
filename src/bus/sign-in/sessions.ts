import { actorFor } from "#bus/members";
import { type Credential, DAY, newSecret, SERVER, sha256 } from "#kernel";
import { type Change, hook, type Services } from "#runtime";
import { prepared } from "#storage";
import { signInsReady } from "./readiness.ts";

declare module "#storage" {
  interface Tables {
    sessions: { hash: string; member: string; expires_at: number };
  }
}

export const SESSION_LIFETIME_MS = 30 * DAY;

/** Returns the cookie's value. Only its hash is stored. */
export async function startSession({ db, now }: Change, member: string): Promise<string> {
  const token = newSecret("abs");
  await db.deleteFrom("sessions").where("expires_at", "<=", now).execute();
  await db
    .insertInto("sessions")
    .values({ hash: sha256(token), member, expires_at: now + SESSION_LIFETIME_MS })
    .execute();
  return token;
}

const personOf = prepared((db, p: { hash: string; now: number }) =>
  db
    .selectFrom("sessions")
    .innerJoin("members", "members.name", "member")
    .selectAll("members")
    .where("hash", "=", p.hash)
    .where("expires_at", ">", p.now)
    .where("revoked_at", "is", null),
);

export async function authenticateSession(services: Services, token: string): Promise<Credential | undefined> {
  await signInsReady(services);
  const [person] = await personOf(services.db, { hash: sha256(token), now: services.clock() });
  return person && { actor: actorFor(person, "browser"), delegates: [] };
}

export async function endSession({ write }: Services, token: string): Promise<void> {
  await write(SERVER, ({ db }) => db.deleteFrom("sessions").where("hash", "=", sha256(token)).execute());
}

export const signedOutEverywhere = hook<{ member: string }>("person signed out everywhere");

export async function endSessionsOf({ db, trigger }: Change, member: string): Promise<void> {
  await db.deleteFrom("sessions").where("member", "=", member).execute();
  await trigger(signedOutEverywhere, { member });
}
