import { z } from "zod";
import { requireMember } from "#bus/members";
import { DAY, forbidden, invalid, isoTime, Name, newSecret, sha256 } from "#kernel";
import { ADMINS, memberTopic, operation, withLockout } from "#runtime";
import { hashPassword, passwordMatches } from "./hashing.ts";
import { checkPasswordIsTheirs, NewPassword, Password, passwordHashOf, savePassword } from "./passwords.ts";
import { endSessionsOf } from "./sessions.ts";

const SignedOut = z.object({ signed_out: z.literal(true) });

export const changePassword = operation({
  name: "change_password",
  summary: "Change your password, which signs you out everywhere.",
  http: "POST /password",
  who: "person",
  effect: "write",
  sensitive: true,
  input: z.object({ current: Password, password: NewPassword }),
  output: SignedOut,
  async prepare(session, { current, password }) {
    const { name } = session.actor;
    checkPasswordIsTheirs(session, name);
    const verify = async () => (await passwordMatches(current, await passwordHashOf(session.db, name))) || undefined;
    if (await withLockout(session.services, [{ key: `password of ${name}`, failures: 5 }], verify))
      return hashPassword(password);
    throw forbidden("That is not your current password.");
  },
  async run(change, _input, hash) {
    await savePassword(change, change.actor.name, hash);
    return { signed_out: true as const };
  },
});

export const endSessions = operation({
  name: "end_sessions",
  summary: "Sign out of every browser, this one included.",
  http: "POST /sessions/end",
  who: "person",
  effect: "write",
  input: z.object({}),
  output: SignedOut,
  async run(change) {
    const { name } = change.actor;
    await endSessionsOf(change, name);
    change.emit("sessions.ended", { subject: name, audience: [memberTopic(name)] });
    return { signed_out: true as const };
  },
});

export const createPasswordLink = operation({
  name: "create_password_link",
  summary: "Make a one-time link at which a person chooses a password. It lasts a day.",
  http: "POST /password-links",
  who: "admin",
  effect: "write",
  sensitive: true,
  input: z.object({ name: Name.optional().describe("Defaults to you") }),
  output: z.object({ name: z.string(), url: z.string(), expires_at: z.string() }),
  async run(change, { name = change.actor.name }) {
    const { db, now, settings } = change;
    if ((await requireMember(db, name)).type !== "person") throw invalid(`${name} is an agent, and has no password.`);
    checkPasswordIsTheirs(change, name);
    const token = newSecret("abl");
    await db
      .insertInto("password_links")
      .values({ hash: sha256(token), member: name, expires_at: now + DAY, created_by: change.actor.name })
      .execute();
    change.emit("password_link.created", { subject: name, audience: [ADMINS] });
    // In the fragment, so that the token reaches no proxy's log.
    return { name, url: `${settings.PUBLIC_URL}/chat/setup#${token}`, expires_at: isoTime(now + DAY) };
  },
});
