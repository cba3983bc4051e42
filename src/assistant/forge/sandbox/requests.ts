import { z } from "zod";
import { Method, RequestHeaders } from "#assistant/http-tools";
import { failureOf } from "#assistant/tools";
import { messageOf, SECOND, USER_AGENT } from "#kernel";
import { type GuardedFetch, validate } from "#runtime";
import type { Reply } from "./protocol.ts";

const LIMITS = { timeoutMs: 20 * SECOND, maxBytes: 2 << 20, redirects: 5 };

const Request = z.object({
  url: z.url({ protocol: /^https?$/, error: "must be an http or https URL" }).max(8000),
  method: Method.prefault("GET"),
  headers: RequestHeaders.prefault({}),
  body: z.string().optional(),
});

/** A function's `fetch`. It passes the vault by, so `{{vault:name}}` is only text here. */
export async function answer(fetch: GuardedFetch, id: number, json: string, signal: AbortSignal) {
  try {
    const { url, method, headers, body } = validate(Request, JSON.parse(json), ["fetch"]);
    if (body !== undefined && method === "GET") throw new Error("A GET has no body. Set method, or leave body out.");
    const response = await fetch(url, {
      ...{ ...LIMITS, method, body, signal },
      headers: { "user-agent": USER_AGENT, "accept-encoding": "identity", ...headers },
    }).catch((error) => Promise.reject(failureOf(error, new URL(url).host, (text) => text)));
    const { status } = response;
    const reply: Reply = { id, status, headers: Object.fromEntries(response.headers), text: response.body.toString() };
    return { reply, line: `${method} ${url} → ${status}` };
  } catch (error) {
    const reply: Reply = { id, error: messageOf(error) };
    return { reply, line: `fetch failed: ${reply.error}` };
  }
}
