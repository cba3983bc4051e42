import { z } from "zod";
import { addressOf, postLetter } from "#bus/letters";
import { requireMember } from "#bus/members";
import { conflict, DAY, invalid, isoTime, Name } from "#kernel";
import { memberTopic, operation } from "#runtime";
import { hashPassword } from "./hashing.ts";
import {
  checkCurrentPassword,
  checkPasswordIsTheirs,
  issuePasswordLink,
  NewPassword,
  Password,
  savePassword,
} from "./passwords.ts";
import { endSessionsOf } from "./sessions.ts";
import { resetLetter } from "./wording.ts";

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
    checkPasswordIsTheirs(session, session.actor.name);
    await checkCurrentPassword(session, current);
    return hashPassword(password);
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
  input: z.object({
    name: Name.optional().describe("Defaults to you"),
    mail: z.boolean().default(false).describe("Also send it to their email address"),
  }),
  output: z.object({ name: z.string(), url: z.string(), expires_at: z.string(), mailed_to: z.string().optional() }),
  async run(change, { name = change.actor.name, mail }) {
    const { db, actor, now } = change;
    if ((await requireMember(db, name)).type !== "person") throw invalid(`${name} is an agent, and has no password.`);
    checkPasswordIsTheirs(change, name);
    const expiresAt = now + DAY;
    const url = await issuePasswordLink(change, name, { expiresAt, maker: actor.name });
    const to = mail ? await addressOf(db, name) : undefined;
    if (mail && !to) throw conflict(`${name} has no email address. Make the link without mail, and pass it on.`);
    if (to) await postLetter(change, { to, expiresAt, ...resetLetter(name, url, "a day") });
    return { name, url, expires_at: isoTime(expiresAt), mailed_to: to };
  },
});
