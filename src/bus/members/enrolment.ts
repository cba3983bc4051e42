import { conflict, newId, type Toolset } from "#kernel";
import { type Change, EVERYONE, hook, memberTopic } from "#runtime";
import { endKeysOf } from "./keys.ts";
import { findMember, type MemberRow, requireMember, updateMember } from "./store.ts";

export const agentEnrolled = hook<MemberRow>("agent enrolled");
/** Whatever lets a member in, or wakes it, must end here: its name may be registered again. */
export const memberRevoked = hook<MemberRow>("member revoked");
/** Whatever the key's holder arranged to be sent must end too. */
export const keyRevoked = hook<{ member: string }>("key revoked");

interface Enrolment {
  name: string;
  type: MemberRow["type"];
  description?: string | undefined;
  toolsets?: readonly Toolset[] | undefined;
  isAdmin?: boolean;
}

/**
 * A revoked agent's name comes back with its old mail, so that others can go on addressing it. A removed person's
 * never does: their mail, items and memory are filed under it, and would pass to whoever took it.
 */
export async function enrol({ db, now, emit }: Change, enrolment: Enrolment): Promise<MemberRow> {
  const { name, type, description, toolsets = ["bus"], isAdmin = false } = enrolment;
  const earlier = await findMember(db, name);
  if (earlier?.type === "person" && earlier.revoked_at !== null) {
    throw conflict(`${name} was the name of a person who was removed, and is not given out again. Choose another.`);
  }
  if (earlier && (earlier.type === "person") !== (type === "person")) {
    throw conflict(`${name} is the name of ${earlier.type === "person" ? "a person" : "an agent"}. Choose another.`);
  }
  if (earlier?.revoked_at === null) {
    throw conflict(
      `${name} is already registered. For a new key, use \`keys create\`, or revoke it and register again.`,
    );
  }
  const values = {
    type,
    description: description ?? earlier?.description ?? "",
    toolsets: toolsets.join(),
    is_admin: isAdmin ? 1 : 0,
    status: "available",
    status_text: null,
    waker: null,
    last_seen_at: null,
    paused_at: null,
    presence_step_ms: null,
    revoked_at: null,
  } as const;

  emit("member.registered", { subject: name, audience: [EVERYONE] });
  if (earlier) return updateMember(db, name, values);
  return db
    .insertInto("members")
    .values({ ...values, name, id: newId("mem"), created_at: now })
    .returningAll()
    .executeTakeFirstOrThrow();
}

export async function enrolAgent(change: Change, enrolment: Omit<Enrolment, "isAdmin">): Promise<MemberRow> {
  if (enrolment.name === change.settings.OWNER_NAME) {
    throw conflict(`${enrolment.name} is the owner's name. Choose another.`);
  }
  const agent = await enrol(change, enrolment);
  await change.trigger(agentEnrolled, agent);
  // A reaction may have given it a waker.
  return requireMember(change.db, agent.name);
}

export async function revoke(change: Change, member: MemberRow): Promise<void> {
  const { db, now } = change;
  await updateMember(db, member.name, { revoked_at: now, waker: null });
  await endKeysOf(change, member.name);
  change.emit("member.revoked", { subject: member.name, audience: [EVERYONE, memberTopic(member.name)] });
  await change.trigger(memberRevoked, member);
}
