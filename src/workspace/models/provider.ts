// All that uses the AI SDK at run time. It is loaded when a model is first called.
import { setTimeout as sleep } from "node:timers/promises";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { embedMany, generateText } from "ai";
import { MINUTE } from "#kernel";
import type { GuardedFetch, Services } from "#runtime";
import type { Profile } from "./profiles.ts";

const MAX_ANSWER_BYTES = 64 << 20;
const MAX_ANSWER_MS = 10 * MINUTE;
/** A stream trickles in a token at a time. Read in gulps, it costs much less of the thread that every call shares. */
const TRICKLE = { bytes: 4096, pauseMs: 100 };

/** The guarded fetch in the shape of the standard one. The answer streams. */
const through =
  (guarded: GuardedFetch): typeof fetch =>
  (url, { headers, body, signal } = {}) =>
    new Promise((answer, fail) => {
      const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
      const writer = writable.getWriter();
      let isEventStream = false;
      function begin(head: ResponseInit & { headers: Headers }) {
        isEventStream = head.headers.get("content-type")?.startsWith("text/event-stream") ?? false;
        answer(new Response(readable, head));
      }
      async function write(chunk: Buffer) {
        await writer.write(chunk);
        if (isEventStream && chunk.length < TRICKLE.bytes && !chunk.includes("[DONE]")) await sleep(TRICKLE.pauseMs);
      }
      guarded(String(url), {
        method: "POST",
        headers: Object.fromEntries(new Headers(headers)),
        body: String(body),
        signal: signal ?? undefined,
        timeoutMs: MAX_ANSWER_MS,
        maxBytes: MAX_ANSWER_BYTES,
        allowLoopback: true,
        stream: { begin, write },
      })
        .then(() => writer.close())
        .catch((error) => {
          fail(error);
          return writer.abort(error);
        });
    });

const providerOf = ({ fetch }: Services, { baseUrl, apiKey }: Profile) =>
  createOpenAICompatible({ name: "llm", baseURL: baseUrl, apiKey, fetch: through(fetch), includeUsage: true });

export const chatModel = (services: Services, profile: Profile) =>
  providerOf(services, profile).chatModel(profile.model);

export async function embed(services: Services, profile: Profile, values: string[], abortSignal: AbortSignal) {
  const model = providerOf(services, profile).embeddingModel(profile.model);
  const { embeddings } = await embedMany({ model, values, abortSignal, maxRetries: 0 });
  if (embeddings.length !== values.length) throw new Error("The endpoint did not give one vector for each text.");
  return embeddings;
}

export async function greet(services: Services, profile: Profile, abortSignal: AbortSignal): Promise<void> {
  const model = chatModel(services, profile);
  await generateText({ model, prompt: "Answer with one word: OK.", maxOutputTokens: 16, abortSignal, maxRetries: 0 });
}
