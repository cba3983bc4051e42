import { type Query, QueryCache, QueryClient } from "@tanstack/react-query";
import { hasCode } from "./client.ts";

declare module "@tanstack/react-query" {
  interface Register {
    queryMeta: {
      /** The events that can change this read: `task.created`, or `task` for all of its kind. Without it, any can. */
      changedBy?: readonly string[];
      /** It can vanish but never change, so once it is there not even a write reads it again. */
      isFixed?: boolean;
    };
  }
}

export const SESSION_KEY = ["session"];
/** However busy the bus is, the page reads again no more often than this. */
const GATHER_MS = 150;

export function noticeSignOut(error: unknown): void {
  if (hasCode(error, "unauthorized")) void cache.invalidateQueries({ queryKey: SESSION_KEY });
}

export const cache = new QueryClient({
  queryCache: new QueryCache({ onError: noticeSignOut }),
  defaultOptions: {
    // Events say when a read is stale, and the end of an outage reads everything again.
    // The browser's idea of being offline says nothing about a server on this machine.
    queries: {
      staleTime: Number.POSITIVE_INFINITY,
      retry: (failures, error) => failures === 0 && hasCode(error, "unreachable", "unavailable"),
      networkMode: "always",
    },
    mutations: { networkMode: "always", onError: noticeSignOut },
  },
});

const EVERYTHING = "*";
const heard = new Set<string>();
let latestRound = Promise.resolve();
let isRoundQueued = false;
let isGathering = false;

/** Resolves after a round of reads that began after this call. Rounds take turns, so none is ever cut short. */
function nextRound(): Promise<void> {
  if (isRoundQueued) return latestRound;
  isRoundQueued = true;
  latestRound = latestRound.then(async () => {
    isRoundQueued = false;
    const changes = new Set(heard);
    heard.clear();
    if (changes.size === 0) return;
    const predicate = ({ queryKey, meta, state }: Query) => {
      if (meta?.isFixed && state.data !== undefined) return false;
      if (changes.has(EVERYTHING) && queryKey[0] !== SESSION_KEY[0]) return true;
      return meta?.changedBy?.some((change) => changes.has(change)) ?? true;
    };
    // A first read that is under way may have started before the change.
    await cache.cancelQueries({ predicate });
    await cache.invalidateQueries({ predicate });
  });
  return latestRound;
}

export function refreshAll(): Promise<void> {
  heard.add(EVERYTHING);
  return nextRound();
}

/** Reads again whatever an event of this type can have changed. A burst of events shares one round. */
export function refreshAfter(eventType: string): void {
  heard.add(eventType).add(eventType.replace(/\..*/, ""));
  if (isGathering) return;
  isGathering = true;
  setTimeout(() => {
    isGathering = false;
    void nextRound();
  }, GATHER_MS);
}
