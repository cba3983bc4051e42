import { useCallback, useEffect, useRef, useState } from "react";
import { call, type Input, type Output } from "../api/client.ts";
import { randomId } from "../api/random-id.ts";

export type Peer = Output<"GET /canvases/:id/presence">["peers"][number];
export type Pointing = Pick<Input<"POST /canvases/:id/presence">, "pointer" | "selected">;

/** The least time between two calls of one kind. */
const PACE_MS = 60;
const RETRY_MS = 2000;
const MAX_SELECTED = 50;

const pause = (ms: number) => new Promise((resume) => setTimeout(resume, ms));

interface Hearing {
  onVersion(version: number): void;
  onPeers(peers: Peer[]): void;
}

/** Is present until the signal aborts. Returns the function that says where this page points. */
function attend(id: string, signal: AbortSignal, { onVersion, onPeers }: Hearing) {
  const tab = randomId();
  let pointing: Pointing = {};
  let told = JSON.stringify(pointing);
  let isTelling = false;
  let hasCompany = false;

  /** One call at a time, always of the latest, and none while nobody would see it. */
  async function tell() {
    if (isTelling) return;
    isTelling = true;
    while (hasCompany && !signal.aborted && told !== JSON.stringify(pointing)) {
      told = JSON.stringify(pointing);
      const input = { id, tab, ...pointing, selected: pointing.selected?.slice(0, MAX_SELECTED) };
      await Promise.allSettled([call("POST /canvases/:id/presence", input, signal), pause(PACE_MS)]);
    }
    isTelling = false;
  }

  async function watch() {
    let tag: string | undefined;
    while (!signal.aborted) {
      const seen = await call("GET /canvases/:id/presence", { id, tab, tag }, signal).catch(() => undefined);
      tag = seen?.tag;
      hasCompany = Boolean(seen?.peers.length);
      onPeers(seen?.peers ?? []);
      if (seen) onVersion(seen.version);
      void tell();
      await pause(seen ? PACE_MS : RETRY_MS);
    }
  }

  void watch();
  return (change: Pointing) => {
    pointing = { ...pointing, ...change };
    void tell();
  };
}

/** Who else has this canvas open. A hidden tab is not there, and holds no connection. */
export function usePresence(id: string, onVersion: Hearing["onVersion"]) {
  const [peers, onPeers] = useState<Peer[]>([]);
  const visit = useRef<(change: Pointing) => void>(undefined);
  useEffect(() => {
    let leaving: AbortController | undefined;
    function follow() {
      leaving?.abort();
      leaving = new AbortController();
      if (!document.hidden) visit.current = attend(id, leaving.signal, { onVersion, onPeers });
    }
    follow();
    document.addEventListener("visibilitychange", follow);
    return () => {
      document.removeEventListener("visibilitychange", follow);
      leaving?.abort();
    };
  }, [id, onVersion]);
  return { peers, point: useCallback((change: Pointing) => visit.current?.(change), []) };
}
