export type { Change, Services, Session, View } from "./context.ts";
export { resolveSince } from "./cursor.ts";
export { ADMINS, type BusEvent, EVERYONE, memberTopic, roomTopic } from "./events/event.ts";
export { eventsAfter, eventsBefore, oldestEventSeq } from "./events/store.ts";
export type { Subscription } from "./events/subscription.ts";
export { type Call, defineFeature, type Feature } from "./feature.ts";
export {
  type GuardedFetch,
  type GuardedRequest,
  type GuardedResponse,
  type Network,
  RefusedUrl,
} from "./guarded-fetch.ts";
export { hook, on } from "./hooks.ts";
export { deadlineSweep } from "./jobs/deadline-sweep.ts";
export { type Job, job, RetryLater } from "./jobs/job.ts";
export { withLockout } from "./lockouts.ts";
export { createLog, type Log } from "./log.ts";
export { type Operation, operation } from "./operations/define.ts";
export type { CallRequest, Dispatcher, Result } from "./operations/dispatcher.ts";
export { validate } from "./operations/input.ts";
export { type JsonSchema, publishedSchema } from "./operations/published.ts";
export { prunes, pruning, RUNTIME_PRUNING } from "./pruning.ts";
export { type Runtime, startRuntime } from "./runtime.ts";
export type { Sealer } from "./sealer.ts";
export { serverState } from "./server-state.ts";
