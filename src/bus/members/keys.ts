import { conflict, newSecret, sha256 } from "#kernel";
import { ADMINS, type Change, memberTopic } from "#runtime";
import type { Db } from "#storage";

declare module "#storage" {
  interface Tables {
    api_keys: {
      hash: string;
      name: string;
      member: string;
      /** Other agents that the key may act as, separated by commas. */
      delegates: string;
      last_used_at: number | null;
      revoked_at: number | null;
      created_at: number;
    };
  }
}

export const activeKeys = (db: Db) => db.selectFrom("api_keys").where("revoked_at", "is", null);

export const namesIn = (delegates: string) => (delegates === "" ? [] : delegates.split(","));

/** The token is returned once and only its hash is stored. Without a name, the key takes its member's. */
export async function issueKey(
  { db, now, emit }: Change,
  { member, name, delegates = [] }: { member: string; name?: string | undefined; delegates?: readonly string[] },
) {
  const taken = new Set((await activeKeys(db).select("name").execute()).map((key) => key.name));
  if (name && taken.has(name)) throw conflict(`A key named ${name} exists. Choose another name, or revoke that key.`);
  let freeName = name ?? member;
  for (let suffix = 2; taken.has(freeName); suffix++) freeName = `${member}-${suffix}`;

  const token = newSecret("ab");
  await db
    .insertInto("api_keys")
    .values({ hash: sha256(token), name: freeName, member, delegates: delegates.join(), created_at: now })
    .execute();
  emit("key.created", { subject: freeName, audience: [ADMINS, memberTopic(member)], data: { member } });
  return { name: freeName, token };
}

/** Its own keys end, and no other key may act as it again, even once its name is registered anew. */
export async function endKeysOf({ db, now }: Change, member: string): Promise<void> {
  for (const key of await activeKeys(db).selectAll().execute()) {
    const delegates = namesIn(key.delegates);
    const update = db.updateTable("api_keys").where("hash", "=", key.hash);
    if (key.member === member) await update.set({ revoked_at: now }).execute();
    else if (delegates.includes(member)) {
      await update.set({ delegates: delegates.filter((name) => name !== member).join() }).execute();
    }
  }
}
