import { conflict, newSecret, sha256 } from "#kernel";
import { ADMINS, type Change } from "#runtime";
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
  emit("key.created", { subject: freeName, audience: [ADMINS], data: { member } });
  return { name: freeName, token };
}
