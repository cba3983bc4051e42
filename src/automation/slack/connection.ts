import { z } from "zod";
import { conflict, HttpUrl, invalid, preview, wellFormed } from "#kernel";
import { ADMINS, mayCarrySecrets, operation, serverState, type View } from "#runtime";
import { type Access, callSlack } from "./client.ts";
import { manifestFor } from "./manifest.ts";

interface Stored {
  api_url: string;
  team: string;
  /** The workspace's own address, such as https://acme.slack.com/. */
  team_url: string;
  bot_name: string;
  bot_user_id: string;
  /** JSON of both secrets. Not in the vault, where every event would be a recorded read and a tool could use them. */
  sealed: string;
}
export type Connection = Stored & Access & { signing_secret: string };

const stored = serverState<Stored | null>("slack");

export async function findConnection({ db, sealer }: Pick<View, "db" | "sealer">): Promise<Connection | undefined> {
  const found = await stored.get(db);
  return found ? { ...found, ...JSON.parse(sealer.unseal(found.sealed)) } : undefined;
}

export async function requireConnection(view: Pick<View, "db" | "sealer">): Promise<Connection> {
  const connection = await findConnection(view);
  if (!connection) throw conflict("Slack is not connected. An administrator can connect it under Settings.");
  return connection;
}

const Shown = z.object({
  slack: z.object({ team: z.string(), bot_name: z.string(), api_url: z.string() }).nullable(),
  manifest: z.record(z.string(), z.unknown()).describe("To make the Slack app from"),
});

const present = async ({ db, settings }: View) => ({
  slack: (await stored.get(db)) ?? null,
  manifest: manifestFor(settings),
});

const common = { who: "admin", toolset: "automation", unlisted: true, output: Shown } as const;

export const getSlack = operation({
  ...common,
  name: "get_slack",
  summary: "Show which Slack workspace is connected, and the manifest for its app.",
  http: "GET /slack",
  effect: "read",
  input: z.object({}),
  run: present,
});

export const connectSlack = operation({
  ...common,
  name: "connect_slack",
  summary: "Connect a Slack app, in place of any other. Its token is checked with Slack first.",
  http: "PUT /slack",
  effect: "write",
  sensitive: true,
  input: z.object({
    bot_token: z
      .string()
      .trim()
      .regex(/^xoxb-[\w-]{1,250}$/, "must be a bot token, which starts with xoxb-"),
    signing_secret: z.string().trim().min(16).max(200),
    api_url: HttpUrl.default("https://slack.com/api/").describe("For GovSlack, https://slack-gov.com/api/"),
  }),
  async prepare({ services, settings }, access) {
    if (!mayCarrySecrets(settings, new URL(access.api_url)))
      throw invalid("api_url must be an https URL, because the token is sent there.");
    const { team = "", url = "", user = "", user_id } = await callSlack(services, access, (slack) => slack.auth.test());
    if (!user_id) throw invalid("Slack named no bot for that token. Check api_url.");
    return {
      team: preview(wellFormed(team)),
      team_url: url,
      bot_name: preview(wellFormed(user)),
      bot_user_id: user_id,
    };
  },
  async run(change, { api_url, ...secrets }, identity) {
    await stored.set(change.db, { ...identity, api_url, sealed: change.sealer.seal(JSON.stringify(secrets)) });
    change.emit("slack.connected", { subject: "slack", audience: [ADMINS] });
    return present(change);
  },
});

export const disconnectSlack = operation({
  ...common,
  name: "disconnect_slack",
  summary: "Forget the Slack app's secrets. Bindings stay, and hear nothing until Slack is connected again.",
  http: "DELETE /slack",
  effect: "write",
  input: z.object({}),
  async run(change) {
    await stored.set(change.db, null);
    change.emit("slack.disconnected", { subject: "slack", audience: [ADMINS] });
    return present(change);
  },
});
