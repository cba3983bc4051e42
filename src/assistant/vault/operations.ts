import { z } from "zod";
import { forbidden, invalid, isoTime, Name, NewName } from "#kernel";
import { ADMINS, type Change, memberTopic, operation, toolsetTopic } from "#runtime";
import { Clear } from "#workspace/items";
import {
  allSecrets,
  hostsOf,
  readSecret,
  SECRET_VISIBILITIES,
  type SecretRow,
  secretAmong,
  usableSecrets,
} from "./store.ts";

export const GET_SECRET = "get_secret";
const MAX_SECRETS = 200;
const MAX_VALUE_CHARS = 8000;

const Visibility = z.enum(SECRET_VISIBILITIES);

/** People paste a whole address as often as a host. */
const Host = z
  .string()
  .trim()
  .max(300)
  .transform((typed, context) => {
    const host = URL.parse(typed.includes("://") ? typed : `https://${typed}`)?.host.replace(/^%2A/i, "*") ?? "";
    if (/^(\*\.[\w-]+\.)?[^*%]+$/.test(host)) return host;
    context.addIssue("must be a host, such as api.example.com, *.example.com or localhost:8080");
    return z.NEVER;
  });

const Secret = z.object({
  name: z.string(),
  description: z.string(),
  hosts: z.array(z.string()),
  visibility: Visibility,
  owner: z.string(),
  updated_at: z.string(),
  read_at: z.string().nullable(),
  untrusted: z.literal(true),
});

const present = (row: SecretRow): z.input<typeof Secret> => ({
  ...row,
  hosts: hostsOf(row),
  updated_at: isoTime(row.updated_at),
  read_at: isoTime(row.read_at),
  untrusted: true,
});

function announce({ emit }: Change, verb: string, { name, visibility, owner }: SecretRow) {
  const audience = visibility === "workspace" ? [toolsetTopic("assistant")] : [ADMINS, memberTopic(owner)];
  emit(`secret.${verb}`, { subject: name, audience });
}

export const listSecrets = operation({
  name: "list_secrets",
  summary:
    "List the secrets that you may use, never their values. Write {{vault:name}} in a header or the URL of http_request, and the server fills it in if the secret lists that host.",
  http: "GET /secrets",
  who: "member",
  effect: "read",
  toolset: "assistant",
  input: z.object({}),
  output: z.object({ secrets: z.array(Secret) }),
  run: async (view) => ({ secrets: (await (view.actor.isAdmin ? allSecrets : usableSecrets)(view)).map(present) }),
});

export const getSecret = operation({
  name: GET_SECRET,
  summary:
    "Read a secret's value. The read is recorded. Prefer {{vault:name}}, which keeps the value out of your context.",
  http: "POST /secrets/:name/read",
  who: "member",
  effect: "write",
  toolset: "assistant",
  sensitive: true,
  defaultPolicy: "off",
  input: z.object({ name: Name }),
  output: z.object({ name: z.string(), value: z.string() }),
  async run(change, { name }) {
    // A cookie is exempt from tool policies, so it would otherwise read every shared secret.
    if (change.actor.isPerson) throw forbidden("The web app never shows a secret's value.");
    const secret = secretAmong(await usableSecrets(change), name);
    return { name, value: await readSecret(change, secret, { tool: GET_SECRET }) };
  },
});

export const SecretValue = z.string().trim().min(1).max(MAX_VALUE_CHARS);

const Saving = z.object({
  name: NewName,
  value: SecretValue.optional().describe(`Up to ${MAX_VALUE_CHARS} characters`),
  description: z.string().trim().max(500).optional().describe("What it is for, and how to send it"),
  hosts: z
    .array(Host)
    .max(20)
    .optional()
    .describe("Where {{vault:name}} may be sent. *.example.com is any host under it"),
  visibility: Visibility.optional().describe("workspace, the default, or private: only its owner uses it"),
  clear: Clear("description"),
});

export async function keepSecret(
  change: Change,
  { name, value, description, hosts, visibility, clear }: z.output<typeof Saving>,
) {
  const { db, actor, now, sealer } = change;
  const secrets = await allSecrets(change);
  const before = secrets.find((secret) => secret.name === name);
  if (before?.visibility === "private" && before.owner !== actor.name)
    throw forbidden(`${name} is private to ${before.owner}. You can delete it, but not change it.`);
  if (!before && secrets.length >= MAX_SECRETS)
    throw invalid(`The vault holds ${MAX_SECRETS} secrets. Delete one first.`);
  const sealed = value === undefined ? before?.sealed : sealer.seal(value);
  if (sealed === undefined) throw invalid("A new secret needs its value.");

  const row: SecretRow = {
    name,
    description: clear.length > 0 ? "" : (description ?? before?.description ?? ""),
    hosts: hosts ? JSON.stringify([...new Set(hosts)]) : (before?.hosts ?? "[]"),
    visibility: visibility ?? before?.visibility ?? "workspace",
    owner: before?.owner ?? actor.name,
    sealed,
    updated_at: now,
    read_at: before?.read_at ?? null,
  };
  await db
    .insertInto("secrets")
    .values(row)
    .onConflict((conflict) => conflict.column("name").doUpdateSet(row))
    .execute();
  announce(change, "saved", row);
  return present(row);
}

export const saveSecret = operation({
  name: "save_secret",
  summary: "Add a secret or change one. What you leave out, its value too, stays as it is.",
  http: "PUT /secrets/:name",
  who: "admin",
  effect: "write",
  toolset: "assistant",
  sensitive: true,
  input: Saving,
  output: Secret,
  run: keepSecret,
});

export const deleteSecret = operation({
  name: "delete_secret",
  summary: "Delete a secret for good.",
  http: "DELETE /secrets/:name",
  who: "admin",
  effect: "write",
  toolset: "assistant",
  input: z.object({ name: Name }),
  output: z.object({ name: z.string() }),
  async run(change, { name }) {
    const secret = secretAmong(await allSecrets(change), name);
    await change.db.deleteFrom("secrets").where("name", "=", name).execute();
    announce(change, "deleted", secret);
    return { name };
  },
});
