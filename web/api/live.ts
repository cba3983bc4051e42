import { useEffect, useState } from "react";
import { noticeSignOut, refreshAfter, refreshAll } from "./cache.ts";
import { API, call, hasCode } from "./client.ts";

const POLL_MS = 2000;
const HIDDEN_POLL_MS = 15_000;
/** The server pings every five seconds, so a longer silence means that something holds the stream back. */
const SILENCE_MS = 7000;

/** Follows the event log from a cursor: by a stream while that speaks, and by polling whenever it does not. */
function follow(start: number, setOnline: (isOnline: boolean) => void): () => void {
  let cursor = start;
  let stream: EventSource | undefined;
  let heardAt = 0;
  let polledAt = 0;
  let isPolling = false;
  let hasFailed = false;
  let hasEnded = false;

  function listen() {
    stream = new EventSource(`${API}/events?since=${cursor}`);
    const on = (name: string, react?: (data: string) => unknown) =>
      stream?.addEventListener(name, ({ lastEventId, data }) => {
        // A proxy may let old events through long after polling has passed them.
        if (name !== "reset" && Number(lastEventId) < cursor) return;
        cursor = Number(lastEventId);
        heardAt = Date.now();
        react?.(data);
      });
    on("ping");
    on("change", (data) => refreshAfter(JSON.parse(data).type));
    on("reset", refreshAll);
    stream.onerror = hangUp;
  }

  function hangUp() {
    stream?.close();
    stream = undefined;
    heardAt = 0;
  }

  async function poll() {
    const page = await call("GET /changes", { since: cursor, limit: 100 });
    const isFarBehind = page.more || page.reset;
    cursor = page.more ? (await call("GET /changes", {})).cursor : page.cursor;
    if (isFarBehind || hasFailed) void refreshAll();
    else for (const { type } of page.events) refreshAfter(type);
  }

  async function tick() {
    // A browser allows a host six connections, so streams in hidden tabs would starve the one in use.
    if (document.hidden) hangUp();
    const isDue = document.hidden ? Date.now() - polledAt > HIDDEN_POLL_MS : Date.now() - heardAt > SILENCE_MS;
    if (!isDue || isPolling) return;
    isPolling = true;
    polledAt = Date.now();
    try {
      await poll();
      hasFailed = false;
      if (!stream && !document.hidden && !hasEnded) listen();
    } catch (error) {
      hasFailed = !hasCode(error, "unauthorized");
      hangUp();
      noticeSignOut(error);
    }
    isPolling = false;
    setOnline(!hasFailed);
  }

  if (!document.hidden) listen();
  const timer = setInterval(tick, POLL_MS);
  document.addEventListener("visibilitychange", tick);
  return () => {
    hasEnded = true;
    clearInterval(timer);
    document.removeEventListener("visibilitychange", tick);
    hangUp();
  };
}

/** Keeps every read current while it is mounted, and says whether the server answers. */
export function useLiveUpdates(cursor: number): boolean {
  const [isOnline, setOnline] = useState(true);
  useEffect(() => follow(cursor, setOnline), [cursor]);
  return isOnline;
}
