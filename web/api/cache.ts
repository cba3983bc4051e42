import { type Query, QueryCache, QueryClient } from "@tanstack/react-query";
import { hasCode } from "./client.ts";

declare module "@tanstack/react-query" {
  interface Register {
    queryMeta: {
      /** The kinds of event (`task` for `task.created`) that can change this read. Without it, any can. */
      changedBy?: readonly string[];
    };
  }
}

export const SESSION_KEY = ["session"];
/** However busy the bus is, the page reads again no more often than this. */
const ROUND_MS = 200;

export function noticeSignOut(error: unknown): void {
  if (hasCode(error, "unauthorized")) void cache.invalidateQueries({ queryKey: SESSION_KEY });
}

export const cache = new QueryClient({
  queryCache: new QueryCache({ onError: noticeSignOut }),
  defaultOptions: {
    // Events say when a read is stale, and the end of an outage reads everything again.
    // The browser's idea of being offline says nothing about a server on this machine.
    queries: { staleTime: Number.POSITIVE_INFINITY, retry: false, networkMode: "always" },
    mutations: { networkMode: "always", onError: noticeSignOut },
  },
});

async function readAgain(isStale: (changedBy: readonly string[] | undefined) => boolean): Promise<void> {
  const predicate = (query: Query) => query.queryKey[0] !== SESSION_KEY[0] && isStale(query.meta?.changedBy);
  // A read that is under way may have started before the change.
  await cache.cancelQueries({ predicate });
  await cache.invalidateQueries({ predicate });
}

export const refreshAll = () => readAgain(() => true);

const heard = new Set<string>();
let isRefreshing = false;

/** Reads again whatever an event of this type can have changed. A burst of events shares one round of reads. */
export async function refreshAfter(eventType: string): Promise<void> {
  heard.add(eventType.replace(/\..*/, ""));
  if (isRefreshing) return;
  isRefreshing = true;
  while (heard.size > 0) {
    const kinds = [...heard];
    heard.clear();
    await readAgain((changedBy) => changedBy?.some((kind) => kinds.includes(kind)) ?? true);
    await new Promise((resolve) => setTimeout(resolve, ROUND_MS));
  }
  isRefreshing = false;
}
