import { BusError, messageOf, preview, SERVER } from "#kernel";
import type { Services } from "#runtime";
import { type Profile, profileOf, type Role } from "./profiles.ts";

const provider = () => import("./provider.ts");

export async function requireProfile(services: Services, role: Role): Promise<Profile> {
  const profile = await profileOf(services.view(SERVER), role);
  if (profile) return profile;
  throw new BusError("unavailable", `No ${role} model is set. An administrator sets one under Settings, Models.`);
}

/** The AI SDK's model for a profile. Ask again for each request. */
export const languageModel = async (services: Services, profile: Profile) =>
  (await provider()).chatModel(services, profile);

const statusOf = (error: unknown) => (error as { statusCode?: number } | undefined)?.statusCode;

/** Safe to show and to log: some endpoints repeat the key that they refuse. */
export function safeFailure({ apiKey }: Profile, cause: unknown): Error {
  const said = apiKey ? messageOf(cause).replaceAll(apiKey, "(the key)") : messageOf(cause);
  const statusCode = statusOf(cause);
  return Object.assign(new Error(preview(statusCode ? `HTTP ${statusCode}: ${said}` : said, 300)), { statusCode });
}

/** One try. The vectors are in the order of the texts. */
export async function embedTexts(services: Services, profile: Profile, texts: string[], signal: AbortSignal) {
  return (await provider())
    .embed(services, profile, texts, signal)
    .catch((cause) => Promise.reject(safeFailure(profile, cause)));
}

export const isRefusedInput = (error: unknown) => [400, 413, 422].includes(statusOf(error) ?? 0);

/** The smallest real request that the role makes. */
export async function tryProfile(services: Services, role: Role, profile: Profile, signal: AbortSignal): Promise<void> {
  if (role === "embedding") await embedTexts(services, profile, ["test"], signal);
  else
    await (await provider())
      .greet(services, profile, signal)
      .catch((cause) => Promise.reject(safeFailure(profile, cause)));
}
