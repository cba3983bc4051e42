import type { Change } from "../context.ts";
import { job } from "./job.ts";

/** Every other writer waits while these expire. */
const PER_TRANSACTION = 100;

interface Deadlines<Row> {
  kind: string;
  /** The rows that have a deadline, earliest first. */
  upcoming(change: Change, limit: number): Promise<Row[]>;
  deadlineOf(row: Row): number | null;
  /** Must take the row out of `upcoming`, or move its deadline on. */
  expire(change: Change, row: Row): Promise<void>;
}

/** One job for all the deadlines of a table. It runs at the earliest, and then schedules itself for the next. */
export function deadlineSweep<Row>({ kind, upcoming, deadlineOf, expire }: Deadlines<Row>) {
  const watch = (change: Change, at: number) => change.schedule({ kind }, null, { at, key: "next" });

  async function sweep(change: Change): Promise<void> {
    for (const [index, row] of (await upcoming(change, PER_TRANSACTION + 1)).entries()) {
      const deadline = deadlineOf(row) ?? change.now;
      if (deadline > change.now || index === PER_TRANSACTION) return watch(change, deadline);
      await expire(change, row);
    }
  }

  return {
    watch,
    sweep,
    job: job<null>({
      kind,
      // Every later deadline hangs on this job, so it is never given up.
      maxAttempts: Number.POSITIVE_INFINITY,
      run: ({ services, actor }) => services.write(actor, sweep),
    }),
  };
}
