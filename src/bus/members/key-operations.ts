import { z } from "zod";
import { isoTime, Name, NewName, unknownName } from "#kernel";
import { ADMINS, type Change, memberTopic, operation } from "#runtime";
import { keyRevoked } from "./enrolment.ts";
import { activeKeys, issueKey, namesIn } from "./keys.ts";
import { requireAgent, requireMember } from "./store.ts";

export const createKey = operation({
  name: "create_key",
  summary: "Make a further key for a member. It is shown only this once.",
  http: "POST /keys",
  who: "admin",
  effect: "write",
  sensitive: true,
  input: z.object({
    name: NewName.optional().describe("Defaults to a free name made from the member's"),
    agent: Name.describe("Whose key it is; may be a person"),
    allow: z.array(Name).max(50).default([]).describe("Other agents that it may act as, with as_agent"),
  }),
  output: z.object({ name: z.string(), agent: z.string(), token: z.string() }),
  async run(change, { name, agent, allow }) {
    await requireMember(change.db, agent);
    const delegates = [...new Set(allow)].filter((delegate) => delegate !== agent);
    for (const delegate of delegates) await requireAgent(change.db, delegate);
    return { agent, ...(await issueKey(change, { member: agent, name, delegates })) };
  },
});

export const Key = z.object({
  name: z.string(),
  agent: z.string(),
  allow: z.array(z.string()),
  created_at: z.string(),
  last_used_at: z.string().nullable(),
});

type Keys = ReturnType<typeof activeKeys>;

export async function presentKeys(among: Keys) {
  const keys = (await among.selectAll().orderBy("name").execute()).map((key) => ({
    name: key.name,
    agent: key.member,
    allow: namesIn(key.delegates),
    created_at: isoTime(key.created_at),
    last_used_at: isoTime(key.last_used_at),
  }));
  return { keys };
}

export async function endKey({ db, now, emit, trigger }: Change, among: Keys, name: string) {
  const keys = await among.select(["name", "hash", "member"]).execute();
  const key = keys.find((candidate) => candidate.name === name);
  if (!key)
    throw unknownName(
      "key",
      name,
      keys.map((known) => known.name),
    );
  await db.updateTable("api_keys").set({ revoked_at: now }).where("hash", "=", key.hash).execute();
  emit("key.revoked", { subject: name, audience: [ADMINS, memberTopic(key.member)] });
  await trigger(keyRevoked, key);
  return { name, revoked: true as const };
}

export const listKeys = operation({
  name: "list_keys",
  summary: "List the keys in force, without their secrets.",
  http: "GET /keys",
  who: "admin",
  effect: "read",
  input: z.object({}),
  output: z.object({ keys: z.array(Key) }),
  run: ({ db }) => presentKeys(activeKeys(db)),
});

export const revokeKey = operation({
  name: "revoke_key",
  summary: "End one key. Its member and that member's other keys stay.",
  http: "POST /keys/:name/revoke",
  who: "admin",
  effect: "write",
  destructive: true,
  input: z.object({ name: Name }),
  output: z.object({ name: z.string(), revoked: z.literal(true) }),
  run: (change, { name }) => endKey(change, activeKeys(change.db), name),
});
