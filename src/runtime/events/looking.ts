import { SECOND } from "#kernel";
import type { Services } from "../context.ts";
import type { BusEvent } from "./event.ts";

interface Wait<Seen> {
  /** Held to `WAIT_MAX_SECONDS`. */
  seconds: number;
  signal: AbortSignal | undefined;
  topics: readonly string[];
  /** The events after which it is worth another look. */
  wants(event: BusEvent): boolean;
  look(): Promise<Seen>;
  isSettled(seen: Seen): boolean;
}

/** A long poll: looks until what it sees is settled or the time is up, and gives the last that it saw. */
export function lookUntil<Seen>({ feed, settings }: Services, wait: Wait<Seen>): Promise<Seen> {
  if (wait.seconds === 0) return wait.look();
  const endsAt = performance.now() + Math.min(wait.seconds, settings.WAIT_MAX_SECONDS) * SECOND;
  return feed.subscribe(wait, async (subscription, listen) => {
    listen(wait.topics);
    for (;;) {
      const seen = await wait.look();
      if (wait.isSettled(seen) || (await subscription.next(endsAt - performance.now())) !== "news") return seen;
    }
  });
}
