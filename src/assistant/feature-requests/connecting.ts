import { z } from "zod";
import { findUsableSecret, keepSecret, SecretValue } from "#assistant/vault";
import { HttpUrl, invalid } from "#kernel";
import { ADMINS, mayCarrySecrets, operation, type View } from "#runtime";
import { requestsUnderWay } from "./cards.ts";
import { follow } from "./following.ts";
import { connected, TOKEN, tokenHolder } from "./repository.ts";
import { foreignOrigin, tieToken } from "./token.ts";

const Connection = z.object({
  github: z
    .object({ repository: z.string(), api_url: z.string(), label: z.string(), has_token: z.boolean() })
    .nullable(),
});

async function present(view: View): Promise<z.input<typeof Connection>> {
  const github = await connected.get(view.db);
  if (!github) return { github: null };
  const token = await findUsableSecret({ ...view, actor: tokenHolder(github) }, TOKEN);
  const has_token = token !== undefined && !(await foreignOrigin(view, token, new URL(github.api_url)));
  return { github: { ...github, has_token } };
}

const common = { who: "admin", toolset: "workspace", unlisted: true, output: Connection } as const;

export const getFeatureRepository = operation({
  ...common,
  name: "get_feature_repository",
  summary: "Show the GitHub repository in which approved feature requests become issues.",
  http: "GET /feature-repository",
  effect: "read",
  input: z.object({}),
  run: present,
});

export const setFeatureRepository = operation({
  ...common,
  name: "set_feature_repository",
  summary: `Choose the GitHub repository for approved feature requests. Its token is the secret ${TOKEN}.`,
  http: "PUT /feature-repository",
  effect: "write",
  sensitive: true,
  input: z.object({
    repository: z
      .string()
      .trim()
      .regex(/^[\w-]{1,100}\/(?!\.+$)[\w.-]{1,100}$/, "must be owner/name"),
    api_url: HttpUrl.default("https://api.github.com").describe("For GitHub Enterprise Server, https://HOST/api/v3"),
    label: z.string().trim().min(1).max(50).default("approved-for-work").describe("Put on each issue"),
    token: SecretValue.optional().describe(`Saved as ${TOKEN}. An api_url on another host needs a new one`),
  }),
  async run(change, { api_url, token, ...chosen }) {
    const url = new URL(api_url);
    if (!mayCarrySecrets(change.settings, url))
      throw invalid("api_url must be an https URL, because the token is sent there.");
    const base = url.origin + url.pathname.replace(/\/$/, "");
    await tieToken(change);
    // Private and for no host, so that no tool can merge with it.
    if (token) await keepSecret(change, { name: TOKEN, value: token, visibility: "private", hosts: [], clear: [] });
    await connected.set(change.db, { ...chosen, api_url: base, connected_by: change.actor.name });
    for (const { id } of await requestsUnderWay(change.db)) follow(change, id);
    change.emit("feature_repository.set", { subject: chosen.repository, audience: [ADMINS] });
    return present(change);
  },
});

export const clearFeatureRepository = operation({
  ...common,
  name: "clear_feature_repository",
  summary: "Stop sending feature requests to GitHub, and following those that are there.",
  http: "DELETE /feature-repository",
  effect: "write",
  input: z.object({}),
  async run(change) {
    await tieToken(change);
    await connected.set(change.db, null);
    change.emit("feature_repository.cleared", { subject: "github", audience: [ADMINS] });
    return { github: null };
  },
});
