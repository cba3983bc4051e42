import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import { SECOND, type Settings } from "#kernel";

export interface GuardedRequest {
  method?: "GET" | "POST" | "PUT" | "DELETE";
  headers?: Record<string, string>;
  body?: string | Uint8Array;
  /** For the whole exchange. Default 10 s. */
  timeoutMs?: number;
  /** Of the answer's body. Default 1 MiB. */
  maxBytes?: number;
  /** Cut a longer body off instead of failing, for a caller that cares only for the status. */
  truncate?: boolean;
  /** How many to follow, each through the same checks and without the request's headers. GET only. Default 0. */
  redirects?: number;
  /** For a URL that an administrator set. Other private addresses still need OUTBOUND_ALLOW_HOSTS. */
  allowLoopback?: boolean;
  signal?: AbortSignal;
}

export interface GuardedResponse {
  status: number;
  headers: Headers;
  body: Buffer;
}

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

/** The guard refused, so nothing was sent and trying again will not help. */
export class RefusedUrl extends Error {}

const REAL_NETWORK: Network = {
  resolve: async (hostname) => (await lookup(hostname, { all: true })).map(({ address }) => address),
  send: async (...exchange) => (await import("./pinned-request.ts")).sendPinned(...exchange),
};

export function createGuardedFetch({ OUTBOUND_ALLOW_HOSTS }: Settings, replaced: Partial<Network> = {}): GuardedFetch {
  const network = { ...REAL_NETWORK, ...replaced };

  async function checkedAddresses(url: URL, allowLoopback: boolean, signal: AbortSignal) {
    if (!/^https?:$/.test(url.protocol) || url.username || url.password) {
      throw new RefusedUrl("Only an http or https URL without a user name or password can be called.");
    }
    const host = url.hostname.replace(/^\[|\]$/g, "");
    const gaveUp = once(signal, "abort").then(() => Promise.reject(signal.reason));
    gaveUp.catch(() => {});
    const addresses = isIP(host) ? [host] : await Promise.race([network.resolve(host), gaveUp]);
    if (OUTBOUND_ALLOW_HOSTS.includes(host)) return addresses;

    for (const address of addresses) {
      const range = ipaddr.process(address).range();
      if (range === "unicast" || (range === "loopback" && allowLoopback)) continue;
      throw new RefusedUrl(`${host} is not a public address. To call it anyway, list it in OUTBOUND_ALLOW_HOSTS.`);
    }
    return addresses;
  }

  return async function guardedFetch(target, request = {}) {
    const {
      timeoutMs = 10 * SECOND,
      maxBytes = 1 << 20,
      redirects = 0,
      allowLoopback = false,
      method = "GET",
    } = request;
    const stop = new AbortController();
    const timer = setTimeout(() => stop.abort(new Error(`No answer within ${timeoutMs / SECOND} s.`)), timeoutMs);
    const giveUp = () => stop.abort(request.signal?.reason);
    request.signal?.addEventListener("abort", giveUp);
    try {
      request.signal?.throwIfAborted();
      for (let url = new URL(target), hop = 0; ; hop++) {
        const addresses = await checkedAddresses(url, allowLoopback && hop === 0, stop.signal);
        const headers = hop === 0 ? request.headers : {};
        const response = await network.send(url, addresses, {
          ...request,
          method,
          headers,
          maxBytes,
          signal: stop.signal,
        });
        const location = response.status >= 300 && response.status < 400 && response.headers.get("location");
        if (!location || method !== "GET" || hop === redirects) return response;
        url = new URL(location, url);
      }
    } finally {
      clearTimeout(timer);
      request.signal?.removeEventListener("abort", giveUp);
    }
  };
}
