import { BusError, MINUTE, SECOND, SERVER } from "#kernel";
import type { Services } from "./context.ts";

declare module "#storage" {
  interface Tables {
    lockouts: { key: string; failures: number; ends_at: number };
  }
}

const WINDOW_MS = 15 * MINUTE;

interface Limit {
  key: string;
  failures: number;
}

const turns = new Map<string, Promise<unknown>>();

/**
 * Tries a guessable secret. `verify` resolves to undefined for a wrong one. Reaching a limit within 15 minutes locks
 * its key for 15 more, against the right secret too. Success clears the first limit's count and leaves the others.
 */
export function withLockout<T>(services: Services, limits: [Limit, ...Limit[]], verify: () => Promise<T | undefined>) {
  // One at a time, or a burst of guesses would all be checked before any was counted.
  const { key } = limits[0];
  const turn = (turns.get(key) ?? Promise.resolve()).then(() => attempt(services, limits, verify));
  const done: Promise<unknown> = turn.catch(() => {}).then(() => turns.get(key) === done && turns.delete(key));
  turns.set(key, done);
  return turn;
}

async function attempt<T>(
  { db, clock, write }: Services,
  limits: [Limit, ...Limit[]],
  verify: () => Promise<T | undefined>,
) {
  const keys = limits.map(({ key }) => key);
  const counts = await db
    .selectFrom("lockouts")
    .selectAll()
    .where("key", "in", keys)
    .where("ends_at", ">", clock())
    .execute();
  const lock = counts.find((count) =>
    limits.some(({ key, failures }) => key === count.key && count.failures >= failures),
  );
  if (lock) {
    const waitMs = lock.ends_at - clock();
    const detail = `Too many wrong attempts. Try again in ${Math.ceil(waitMs / MINUTE)} min.`;
    throw new BusError("locked", detail, { retryAfterSeconds: Math.ceil(waitMs / SECOND) });
  }

  const outcome = await verify();
  if (outcome !== undefined) {
    if (counts.length > 0)
      await write(SERVER, (change) => change.db.deleteFrom("lockouts").where("key", "=", limits[0].key).execute());
    return outcome;
  }
  await write(SERVER, async ({ db: tx, now }) => {
    await tx.deleteFrom("lockouts").where("ends_at", "<=", now).execute();
    for (const { key, failures: allowed } of limits) {
      const earlier = await tx.selectFrom("lockouts").selectAll().where("key", "=", key).executeTakeFirst();
      const failures = (earlier?.failures ?? 0) + 1;
      const count = { failures, ends_at: earlier && failures < allowed ? earlier.ends_at : now + WINDOW_MS };
      await tx
        .insertInto("lockouts")
        .values({ key, ...count })
        .onConflict((row) => row.column("key").doUpdateSet(count))
        .execute();
    }
  });
  return undefined;
}
