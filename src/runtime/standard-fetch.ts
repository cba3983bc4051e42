import { setTimeout as sleep } from "node:timers/promises";
import type { GuardedFetch, GuardedRequest } from "./guarded-fetch.ts";

const TRICKLE_BYTES = 4096;
const BODILESS = new Set([204, 205, 304]);

interface Options extends Pick<GuardedRequest, "timeoutMs" | "maxBytes" | "allowLoopback"> {
  /** Events that trickle in cost much less of the thread that every call shares when they are read in gulps. */
  gulpMs?: number;
}

/** The guarded fetch in the shape of the standard one, for a library that sends text. The answer streams. */
export const standardFetch =
  (guarded: GuardedFetch, { gulpMs, ...limits }: Options): typeof fetch =>
  (url, { method, headers, body, signal } = {}) =>
    new Promise((answer, fail) => {
      const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
      const writer = writable.getWriter();
      let isEventStream = false;
      function begin(head: { status: number; headers: Headers }) {
        isEventStream = head.headers.get("content-type")?.startsWith("text/event-stream") ?? false;
        answer(new Response(BODILESS.has(head.status) ? null : readable, head));
      }
      async function write(chunk: Buffer) {
        await writer.write(chunk);
        if (gulpMs && isEventStream && chunk.length < TRICKLE_BYTES && !chunk.includes("[DONE]")) await sleep(gulpMs);
      }
      guarded(String(url), {
        ...limits,
        method: method as GuardedRequest["method"],
        headers: Object.fromEntries(new Headers(headers)),
        body: body?.toString(),
        signal: signal ?? undefined,
        stream: { begin, write },
      })
        .then(() => writer.close())
        .catch((error) => {
          fail(error);
          return writer.abort(error);
        });
    });
