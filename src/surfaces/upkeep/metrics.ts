import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import { SECOND } from "#kernel";
import { countJobs, type Runtime } from "#runtime";
import { headSeq } from "#storage";

/** Up to a minute, because a wait is a call too. */
const BUCKETS_SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 5, 60];

/** Calls are counted from now on, so a server that is never scraped pays nothing. Labels never hold a caller's text. */
export function createMetrics({ services, dispatcher, isStorageUp }: Runtime) {
  const { db, feed, clock } = services;
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  const define = <Label extends string>(name: string, help: string, ...labelNames: Label[]) => ({
    name: `agent_bus_${name}`,
    help,
    labelNames,
    registers: [registry],
  });

  const calls = new Counter(define("calls_total", "Calls that have ended.", "operation", "surface", "outcome"));
  const durations = new Histogram({
    ...define("call_duration_seconds", "How long calls took, waiting included.", "operation"),
    buckets: BUCKETS_SECONDS,
  });
  dispatcher.observer = ({ operation, surface, outcome }, ms) => {
    calls.inc({ operation, surface, outcome });
    durations.observe({ operation }, ms / SECOND);
  };

  const waits = new Gauge(define("open_waits", "Waits and event streams that this server holds open."));
  const up = new Gauge(define("storage_up", "1 while the database can be read and written."));
  const sequence = new Gauge(define("sequence", "The last committed number. It rises with every event."));
  const jobs = new Gauge(define("jobs", "Jobs in the queue.", "kind", "state"));
  const lag = new Gauge(define("job_lag_seconds", "How long the oldest due job has been waiting.", "kind"));

  async function readStorage() {
    const now = clock();
    const [head, counts] = [await headSeq(db), await countJobs(db, now)];
    sequence.set(head);
    jobs.reset();
    lag.reset();
    for (const { kind, earliest, ...states } of counts) {
      for (const [state, count] of Object.entries(states)) jobs.set({ kind, state }, count);
      lag.set({ kind }, Math.max(0, now - (earliest ?? now)) / SECOND);
    }
  }

  return {
    contentType: registry.contentType,
    /** Also while storage is down, which is when it is needed most. */
    async metrics() {
      const isUp = await isStorageUp();
      if (isUp) await readStorage().catch((err) => services.log.warn({ err }, "cannot read metrics from storage"));
      up.set(Number(isUp));
      waits.set(feed.openSubscriptions);
      return registry.metrics();
    },
  };
}
