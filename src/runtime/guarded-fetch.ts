import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { isIP } from "node:net";
import { SECOND, type Settings } from "#kernel";
import { checkAddresses, checkUrl, hostOf, Unreachable } from "./url-guard.ts";

export interface GuardedRequest {
  method?: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  headers?: Record<string, string>;
  body?: string | Uint8Array;
  /** For the whole exchange. Default 10 s. */
  timeoutMs?: number;
  /** Of the answer's body. Default 1 MiB. */
  maxBytes?: number;
  /** Cut a longer body off instead of failing, for a caller that cares only for the status. */
  truncate?: boolean;
  /** How many to follow, each through the same checks and with no header but `accept` and `user-agent`. GET only. Default 0. */
  redirects?: number;
  /** For a URL that an administrator set. Other private addresses still need OUTBOUND_ALLOW_HOSTS. */
  allowLoopback?: boolean;
  signal?: AbortSignal;
  /** Gets the answer as it comes. The response's own `body` is then empty. */
  stream?: { begin(head: Omit<GuardedResponse, "body">): void; write(chunk: Buffer): Promise<void> };
}

export interface GuardedResponse {
  status: number;
  headers: Headers;
  body: Buffer;
}

/** After `RefusedUrl` or `Unreachable` the request was not sent. After any other error it may have been. */
export type GuardedFetch = (url: string | URL, request?: GuardedRequest) => Promise<GuardedResponse>;

/** The outside world, which tests replace. */
export interface Network {
  resolve(hostname: string): Promise<string[]>;
  /** Must connect to one of `addresses`, whatever the host name resolves to by then. */
  send(
    url: URL,
    addresses: string[],
    request: GuardedRequest & { maxBytes: number; signal: AbortSignal },
  ): Promise<GuardedResponse>;
}

const REAL_NETWORK: Network = {
  resolve: async (hostname) => (await lookup(hostname, { all: true })).map(({ address }) => address),
  send: async (...exchange) => (await import("./pinned-request.ts")).sendPinned(...exchange),
};

const REDIRECTS = new Set([301, 302, 303, 307, 308]);

export function createGuardedFetch(settings: Settings, replaced: Partial<Network> = {}): GuardedFetch {
  const network = { ...REAL_NETWORK, ...replaced };

  async function addressesOf(host: string, signal: AbortSignal) {
    if (isIP(host)) return [host];
    // A lookup cannot be cancelled, only left behind.
    const gaveUp = once(signal, "abort").then(() => Promise.reject(signal.reason));
    return Promise.race([gaveUp, network.resolve(host)]).catch((cause) => {
      throw new Unreachable(cause);
    });
  }

  return async function guardedFetch(target, request = {}) {
    const { timeoutMs = 10 * SECOND, maxBytes = 1 << 20, redirects = 0, method = "GET" } = request;
    const stop = new AbortController();
    const { signal } = stop;
    const timeOut = () => stop.abort(new DOMException(`No answer within ${timeoutMs / SECOND} s.`, "TimeoutError"));
    const timer = setTimeout(timeOut, timeoutMs);
    const giveUp = () => stop.abort(request.signal?.reason);
    request.signal?.addEventListener("abort", giveUp);
    try {
      if (request.signal?.aborted) throw new Unreachable(request.signal.reason);
      // Whoever answers chooses where a redirect leads, so it gets neither credentials nor the leave for loopback.
      let { headers = {}, allowLoopback = false } = request;
      for (let next = target, hop = 0; ; hop++) {
        const url = checkUrl(settings, next, allowLoopback);
        const addresses = await addressesOf(hostOf(url), signal);
        checkAddresses(settings, url, addresses, allowLoopback);
        const response = await network.send(url, addresses, { ...request, method, headers, maxBytes, signal });
        const location = REDIRECTS.has(response.status) && response.headers.get("location");
        if (!location || method !== "GET" || hop === redirects) return response;
        const harmless = Object.entries(headers).filter(([name]) => name === "accept" || name === "user-agent");
        [next, headers, allowLoopback] = [
          URL.parse(location, url.href) ?? location,
          Object.fromEntries(harmless),
          false,
        ];
      }
    } finally {
      clearTimeout(timer);
      request.signal?.removeEventListener("abort", giveUp);
    }
  };
}
