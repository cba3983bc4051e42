import { useEffect, useState } from "react";
import { call, hasCode, type Output } from "../api/client.ts";

export type Followed = Output<"GET /runs/:id/follow">;
export type Run = Followed["run"];

const RETRY_MS = 2000;

/** A run with all that its model has written so far, kept current until it ends. */
export function useRun(id: string): Followed | undefined {
  const [followed, setFollowed] = useState<Followed>();
  useEffect(() => {
    const leaving = new AbortController();
    const { signal } = leaving;
    async function follow() {
      for (let cursor: string | undefined; !signal.aborted; ) {
        try {
          const next = await call("GET /runs/:id/follow", { id, cursor }, signal);
          setFollowed(next);
          if (next.run.ended_at !== null) return;
          cursor = next.cursor;
          // A wait for a person can be long, and a browser allows a host only six connections.
          if (next.run.status !== "waiting") continue;
          cursor = undefined;
        } catch (error) {
          if (hasCode(error, "not_found", "unauthorized")) return;
        }
        await new Promise((resume) => setTimeout(resume, RETRY_MS));
      }
    }
    void follow();
    return () => leaving.abort();
  }, [id]);
  return followed?.run.id === id ? followed : undefined;
}
