import { z } from "zod";
import { HttpUrl, invalid, messageOf, SECOND } from "#kernel";
import { ADMINS, type Change, checkUrl, operation, type View } from "#runtime";
import { requireProfile, tryProfile } from "./calling.ts";
import { choices, profileChanged, profileOf, ROLES, type Role, serverEndpoint } from "./profiles.ts";

export const ModelId = z.string().trim().min(1).max(200);

const TEST_MS = 25 * SECOND;

const common = { who: "admin", toolset: "workspace" } as const;
const Named = z.object({ role: z.enum(ROLES) });

const ProfileShape = Named.extend({
  model: z.string().nullable(),
  base_url: z.string().nullable(),
  has_key: z.boolean(),
  /** An administrator chose it, rather than the settings. */
  is_chosen: z.boolean(),
  has_own_endpoint: z.boolean(),
});

async function present(view: View, role: Role): Promise<z.input<typeof ProfileShape>> {
  const profile = await profileOf(view, role);
  const chosen = (await choices.get(view.db))?.[role];
  return {
    role,
    model: profile?.model ?? null,
    base_url: profile?.baseUrl ?? null,
    has_key: Boolean(profile?.apiKey),
    is_chosen: chosen !== undefined,
    has_own_endpoint: chosen?.baseUrl !== undefined,
  };
}

async function announce(change: Change, role: Role) {
  change.emit("model.changed", { subject: role, audience: [ADMINS] });
  await change.trigger(profileChanged, role);
  return present(change, role);
}

function checkEndpoint({ settings }: View, baseUrl: string | undefined, apiKey: string | undefined) {
  if (!baseUrl && apiKey)
    throw invalid("api_key goes with a base_url. The server's own endpoint has its key in the settings.");
  if (!baseUrl && !serverEndpoint(settings)) {
    throw invalid("The server has no endpoint of its own. Give base_url, or set LLM_BASE_URL or OPENROUTER_API_KEY.");
  }
  try {
    if (baseUrl) checkUrl(settings, baseUrl, true);
  } catch (error) {
    throw invalid(messageOf(error));
  }
}

export const listModelProfiles = operation({
  ...common,
  name: "list_model_profiles",
  summary: "Which model serves each role, and where. Keys are never shown.",
  http: "GET /models",
  effect: "read",
  input: z.object({}),
  output: z.object({ profiles: z.array(ProfileShape), server_base_url: z.string().nullable() }),
  run: async (view) => ({
    profiles: await Promise.all(ROLES.map((role) => present(view, role))),
    server_base_url: serverEndpoint(view.settings)?.baseUrl ?? null,
  }),
});

export const setModelProfile = operation({
  ...common,
  name: "set_model_profile",
  summary: "Point a role at a model. It applies to the next request.",
  http: "PUT /models/:role",
  effect: "write",
  sensitive: true,
  input: Named.extend({
    model: ModelId,
    base_url: HttpUrl.optional().describe("An OpenAI-compatible endpoint. Default: the server's"),
    api_key: z
      .string()
      .trim()
      .regex(/^[!-~]{1,2000}$/, "must be a key, without spaces")
      .optional()
      .describe("Default: the key that this base_url had"),
  }),
  output: ProfileShape,
  async run(change, { role, model, base_url, api_key }) {
    // Providers' manuals give the address of a call, which people paste whole.
    const baseUrl = base_url?.replace(/(\/(chat\/completions|embeddings))?\/*$/, "");
    checkEndpoint(change, baseUrl, api_key);
    const all = await choices.get(change.db);
    const kept = all?.[role]?.baseUrl === baseUrl ? all?.[role]?.sealedKey : undefined;
    await choices.set(change.db, {
      ...all,
      [role]: { model, baseUrl, sealedKey: api_key ? change.sealer.seal(api_key) : kept },
    });
    return announce(change, role);
  },
});

export const resetModelProfile = operation({
  ...common,
  name: "reset_model_profile",
  summary: "Return a role to what the server's settings say, and forget its key.",
  http: "DELETE /models/:role",
  effect: "write",
  input: Named,
  output: ProfileShape,
  async run(change, { role }) {
    await choices.set(change.db, { ...(await choices.get(change.db)), [role]: undefined });
    return announce(change, role);
  },
});

export const testModelProfile = operation({
  ...common,
  name: "test_model_profile",
  summary: "Send a role's model one small request, and say how it went.",
  http: "POST /models/:role/test",
  effect: "external",
  input: Named,
  output: z.object({ ok: z.boolean(), ms: z.int(), detail: z.string().optional() }),
  async run({ services }, { role }) {
    const profile = await requireProfile(services, role);
    const startedAt = performance.now();
    const detail = await tryProfile(services, role, profile, AbortSignal.timeout(TEST_MS)).then(
      () => undefined,
      messageOf,
    );
    return { ok: detail === undefined, ms: Math.round(performance.now() - startedAt), detail };
  },
});
