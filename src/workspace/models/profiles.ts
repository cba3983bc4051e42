import type { Settings } from "#kernel";
import { hook, serverState, type View } from "#runtime";

/** Features ask for a role, never for a model. */
export const ROLES = ["orchestrator", "utility", "embedding"] as const;
export type Role = (typeof ROLES)[number];

const OPENROUTER = { url: "https://openrouter.ai/api/v1", model: "openrouter/auto" };

export interface Profile {
  model: string;
  baseUrl: string;
  apiKey: string | undefined;
}

export const isOpenRouter = (profile: Profile | undefined): profile is Profile =>
  profile !== undefined && new URL(profile.baseUrl).hostname === new URL(OPENROUTER.url).hostname;

/** What an administrator chose. Without an address of its own, the model is at the server's endpoint. */
interface Choice {
  model: string;
  baseUrl?: string | undefined;
  sealedKey?: string | undefined;
}

export const choices = serverState<Partial<Record<Role, Choice>>>("model_profiles");

export const profileChanged = hook<Role>("model profile changed");

/** The endpoint that the settings name, and the model that they give the chat roles. */
export function serverEndpoint({ LLM_BASE_URL, LLM_API_KEY, LLM_MODEL, OPENROUTER_API_KEY }: Settings) {
  if (LLM_BASE_URL) return { baseUrl: LLM_BASE_URL, apiKey: LLM_API_KEY, model: LLM_MODEL };
  if (!OPENROUTER_API_KEY) return undefined;
  return { baseUrl: OPENROUTER.url, apiKey: OPENROUTER_API_KEY, model: LLM_MODEL ?? OPENROUTER.model };
}

/** Read for every request, so that a change applies to the next one on every server. Undefined if no model is set. */
export async function profileOf(view: View, role: Role): Promise<Profile | undefined> {
  const { db, settings, sealer } = view;
  const chosen = (await choices.get(db))?.[role];
  // The server's key goes only to the server's endpoint.
  if (chosen?.baseUrl) {
    return {
      model: chosen.model,
      baseUrl: chosen.baseUrl,
      apiKey: chosen.sealedKey && sealer.unseal(chosen.sealedKey),
    };
  }
  const endpoint = serverEndpoint(settings);
  const model = chosen?.model ?? (role === "embedding" ? settings.LLM_EMBEDDING_MODEL : endpoint?.model);
  if (endpoint && model) return { ...endpoint, model };
  return role === "utility" ? profileOf(view, "orchestrator") : undefined;
}
