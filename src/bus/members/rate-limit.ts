import { RateLimiterMemory } from "rate-limiter-flexible";
import { BusError, SECOND } from "#kernel";
import type { Call } from "#runtime";

/** Counts each member's calls with a bearer, on this server. A page makes many small reads, so people are exempt. */
export function createRateLimit() {
  let limiter: RateLimiterMemory | undefined;

  return async ({ actor, services }: Call): Promise<void> => {
    const { RATE_LIMIT_MAX: points, RATE_LIMIT_WINDOW_SECONDS: duration } = services.settings;
    if (points === 0 || actor.via !== "key" || actor.isUnmetered) return;
    limiter ??= new RateLimiterMemory({ points, duration });
    // Runs and automations count apart, or whoever can set one off could lock its member's keys out.
    const account = actor.cause.depth > 0 ? `${actor.name} unattended` : actor.name;
    await limiter.consume(account).catch(({ msBeforeNext }: { msBeforeNext: number }) => {
      const retryAfterSeconds = Math.max(1, Math.ceil(msBeforeNext / SECOND));
      throw new BusError(
        "rate_limited",
        `${actor.name} may make ${points} calls in ${duration} seconds. Try again in ${retryAfterSeconds} s, and use wait_for_messages instead of polling.`,
        { retryAfterSeconds },
      );
    });
  };
}
