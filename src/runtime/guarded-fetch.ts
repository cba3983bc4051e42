import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { connect, isIP, type Socket } from "node:net";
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
  /** Likewise, for a protocol that is not HTTP. The signal ends the connection too. */
  connect(host: string, port: number, addresses: string[], signal: AbortSignal): Promise<Socket>;
}

const REAL_NETWORK: Network = {
  resolve: async (hostname) => (await lookup(hostname, { all: true })).map(({ address }) => address),
  send: async (...exchange) => (await import("./pinned-request.ts")).sendPinned(...exchange),
  async connect(host, port, addresses, signal) {
    const pinned = addresses.map((address) => ({ address, family: isIP(address) }));
    const socket = connect({ host, port, signal, autoSelectFamily: true, lookup: (_, __, done) => done(null, pinned) });
    await once(socket, "connect");
    return socket;
  },
};

const REDIRECTS = new Set([301, 302, 303, 307, 308]);

async function addressesOf(network: Network, host: string, signal: AbortSignal) {
  if (isIP(host)) return [host];
  // A lookup cannot be cancelled, only left behind.
  const gaveUp = once(signal, "abort").then(() => Promise.reject(signal.reason));
  return Promise.race([gaveUp, network.resolve(host)]).catch((cause) => {
    throw new Unreachable(cause);
  });
}

/** A connection to a host that an administrator named, which may be on loopback. Fails as the fetch does. */
export type GuardedConnect = (host: string, port: number, signal: AbortSignal) => Promise<Socket>;

export function createGuardedConnect(settings: Settings, replaced: Partial<Network> = {}): GuardedConnect {
  const network = { ...REAL_NETWORK, ...replaced };
  return async (host, port, signal) => {
    const url = checkUrl(settings, `https://${host}`, true);
    const addresses = await addressesOf(network, hostOf(url), signal);
    checkAddresses(settings, url, addresses, true);
    return network.connect(hostOf(url), port, addresses, signal).catch((cause) => {
      throw new Unreachable(cause);
    });
  };
}

export function createGuardedFetch(settings: Settings, replaced: Partial<Network> = {}): GuardedFetch {
  const network = { ...REAL_NETWORK, ...replaced };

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
        const addresses = await addressesOf(network, hostOf(url), signal);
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
