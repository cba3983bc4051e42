import pLimit, { type LimitFunction } from "p-limit";
import { BusError, SECOND } from "#kernel";

const AT_ONCE = 4;
/** Fewer than all, so that one function's backlog leaves the others a thread. */
const AT_ONCE_EACH = 2;
const WAITING_EACH = 30;
const LONGEST_WAIT_MS = 30 * SECOND;

const threads = pLimit(AT_ONCE);
const lines = new Map<string, LimitFunction>();

const busy = () =>
  new BusError("rate_limited", "Too many calls wait for this function, so this one was not run. Try again shortly.", {
    retryAfterSeconds: 5,
  });

/** Holds this process to a few functions at a time. Calls of one `name` wait in one line. */
export async function inTurn<T>(name: string, work: () => Promise<T>): Promise<T> {
  const line = lines.get(name) ?? pLimit(AT_ONCE_EACH);
  lines.set(name, line);
  if (line.pendingCount >= WAITING_EACH) throw busy();
  const lastStart = performance.now() + LONGEST_WAIT_MS;
  return line(threads, () => (performance.now() > lastStart ? Promise.reject(busy()) : work()));
}
