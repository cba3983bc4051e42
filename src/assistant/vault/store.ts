import { unknownName } from "#kernel";
import { ADMINS, type Change, memberTopic, type View } from "#runtime";

export const SECRET_VISIBILITIES = ["workspace", "private"] as const;

export interface SecretRow {
  name: string;
  description: string;
  /** JSON of the hosts that it may be sent to. */
  hosts: string;
  visibility: (typeof SECRET_VISIBILITIES)[number];
  owner: string;
  sealed: string;
  updated_at: number;
  read_at: number | null;
}

declare module "#storage" {
  interface Tables {
    secrets: SecretRow;
  }
}

export const allSecrets = ({ db }: View) => db.selectFrom("secrets").selectAll().orderBy("name").execute();

export const hostsOf = ({ hosts }: SecretRow): string[] => JSON.parse(hosts);

export const listsHost = (secret: SecretRow, { host }: URL) =>
  hostsOf(secret).some((listed) => (listed.startsWith("*.") ? host.endsWith(listed.slice(1)) : host === listed));

/** A private secret serves its owner alone, and not where others will see what comes of it. */
export async function usableSecrets(view: View): Promise<SecretRow[]> {
  const { name, company } = view.actor;
  return (await allSecrets(view)).filter(
    ({ visibility, owner }) => visibility === "workspace" || (owner === name && !company),
  );
}

export const findUsableSecret = async (view: View, name: string) =>
  (await usableSecrets(view)).find((secret) => secret.name === name);

export function secretAmong(secrets: readonly SecretRow[], name: string): SecretRow {
  const found = secrets.find((secret) => secret.name === name);
  if (found) return found;
  const names = secrets.map((secret) => secret.name);
  throw unknownName("secret", name, names);
}

/** The only way to a secret's value, so no read goes unrecorded. */
export async function readSecret(change: Change, secret: SecretRow, use: { tool: string; host?: string }) {
  const { db, actor, now, emit, sealer } = change;
  await db.updateTable("secrets").set({ read_at: now }).where("name", "=", secret.name).execute();
  emit("secret.read", { subject: secret.name, audience: [ADMINS, memberTopic(actor.name)], data: use });
  return sealer.unseal(secret.sealed);
}
