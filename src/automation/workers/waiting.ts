import { SECOND } from "#kernel";
import { ADMINS, type BusEvent, type Services } from "#runtime";

interface Wait<Seen> {
  seconds: number;
  signal: AbortSignal | undefined;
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
    // Every job's events are on this topic. They only prompt a look, which has its own rule of access.
    listen([ADMINS]);
    for (;;) {
      const seen = await wait.look();
      if (wait.isSettled(seen) || (await subscription.next(endsAt - performance.now())) !== "news") return seen;
    }
  });
}
