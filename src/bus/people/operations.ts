import { z } from "zod";
import { Description, type MemberRow, requireMember, revoke, updateMember } from "#bus/members";
import { endPasswordLinksBy, forgetSignIn } from "#bus/sign-in";
import { conflict, invalid, Name } from "#kernel";
import { type Change, EVERYONE, hook, operation } from "#runtime";
import type { Db } from "#storage";
import { disableInvitesBy } from "./invites.ts";
import { DisplayName, OnePerson, Person, presentPerson, Role } from "./schema.ts";

export const adminStoodDown = hook<MemberRow>("administrator stood down");

const everyPerson = (db: Db) => db.selectFrom("members").selectAll().where("type", "=", "person");

async function requirePerson(db: Db, name: string): Promise<MemberRow> {
  const member = await requireMember(db, name);
  if (member.type !== "person") throw invalid(`${name} is an agent. Name a person.`);
  return member;
}

/** Refuses the last one. The links that they made end, or one kept aside would let them back in as someone else. */
async function standDown(change: Change, person: MemberRow) {
  const { name } = person;
  const admins = await everyPerson(change.db).where("is_admin", "=", 1).where("revoked_at", "is", null).execute();
  if (admins.every((admin) => admin.name === name)) {
    throw conflict(`${name} is the only administrator. Make someone else an administrator first.`);
  }
  await disableInvitesBy(change, name);
  await endPasswordLinksBy(change, name);
  await change.trigger(adminStoodDown, person);
}

export const listPeople = operation({
  name: "list_people",
  summary: "List the people and their roles. An administrator also gets those who were removed.",
  http: "GET /people",
  who: "member",
  effect: "read",
  unlisted: true,
  input: z.object({}),
  output: z.object({ people: z.array(Person) }),
  async run(view) {
    const rows = await everyPerson(view.db)
      .$if(!view.actor.isAdmin, (people) => people.where("revoked_at", "is", null))
      .orderBy("name")
      .execute();
    return { people: rows.map((person) => presentPerson(view, person)) };
  },
});

export const updateProfile = operation({
  name: "update_profile",
  summary: "Set your display name and what you do. A field that is left out is cleared.",
  http: "PUT /me/profile",
  who: "person",
  effect: "write",
  input: z.object({ display_name: DisplayName.optional(), description: Description.default("") }),
  output: OnePerson,
  async run(change, { display_name, description }) {
    const { name } = change.actor;
    const person = await updateMember(change.db, name, { display_name: display_name || null, description });
    change.emit("member.updated", { subject: name, audience: [EVERYONE] });
    return { person: presentPerson(change, person) };
  },
});

export const setRole = operation({
  name: "set_role",
  summary: "Make a person an administrator or a member. One administrator always remains.",
  http: "PUT /people/:name/role",
  who: "admin",
  effect: "write",
  input: z.object({ name: Name, role: Role }),
  output: OnePerson,
  async run(change, { name, role }) {
    const before = await requirePerson(change.db, name);
    if (before.is_admin && role === "member") await standDown(change, before);
    const person = await updateMember(change.db, name, { is_admin: role === "admin" ? 1 : 0 });
    change.emit("member.role_set", { subject: name, audience: [EVERYONE], data: { role } });
    return { person: presentPerson(change, person) };
  },
});

export const removePerson = operation({
  name: "remove_person",
  summary:
    "End a person's sessions, keys and notifications for good. What they shared stays, and their name is retired.",
  http: "POST /people/:name/remove",
  who: "admin",
  effect: "write",
  destructive: true,
  input: z.object({ name: Name }),
  output: z.object({ name: z.string(), removed: z.literal(true) }),
  async run(change, { name }) {
    const person = await requirePerson(change.db, name);
    if (person.is_admin) await standDown(change, person);
    await updateMember(change.db, name, { is_admin: 0 });
    await forgetSignIn(change, name);
    await revoke(change, person);
    return { name, removed: true as const };
  },
});
