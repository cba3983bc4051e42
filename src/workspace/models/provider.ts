// All that uses the AI SDK at run time. It is loaded when a model is first called.
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { embedMany, generateText } from "ai";
import { MINUTE, messageOf } from "#kernel";
import { type Services, standardFetch } from "#runtime";
import type { Profile } from "./profiles.ts";

const LIMITS = { maxBytes: 64 << 20, timeoutMs: 10 * MINUTE, allowLoopback: true, gulpMs: 100 };

const providerOf = ({ fetch }: Services, { baseUrl, apiKey }: Profile) =>
  createOpenAICompatible({
    name: "llm",
    baseURL: baseUrl,
    apiKey,
    fetch: standardFetch(fetch, LIMITS),
    includeUsage: true,
    // The SDK drops tools that the provider runs itself, so they travel as an option.
    transformRequestBody: ({ providerTools, ...body }) => ({ ...body, tools: providerTools ?? body.tools }),
  });

export const chatModel = (services: Services, profile: Profile) =>
  providerOf(services, profile).chatModel(profile.model);

export async function embed(services: Services, profile: Profile, values: string[], abortSignal: AbortSignal) {
  const model = providerOf(services, profile).embeddingModel(profile.model);
  const { embeddings } = await embedMany({ model, values, abortSignal, maxRetries: 0 });
  if (embeddings.length !== values.length) throw new Error("The endpoint did not give one vector for each text.");
  return embeddings;
}

export async function greet(services: Services, profile: Profile, abortSignal: AbortSignal): Promise<void> {
  const request = {
    model: chatModel(services, profile),
    prompt: "Answer with one word: OK.",
    abortSignal,
    maxRetries: 0,
  };
  // OpenAI's reasoning models refuse the limit under this name. No other request sets one.
  await generateText({ ...request, maxOutputTokens: 16 }).catch((error) =>
    messageOf(error).includes("max_completion_tokens") ? generateText(request) : Promise.reject(error),
  );
}
