export type { Change, Services, Session, Upload, View } from "./context.ts";
export { resolveSince } from "./cursor.ts";
export {
  ADMINS,
  type BusEvent,
  EVERYONE,
  isToolsetTopic,
  memberTopic,
  roomTopic,
  toolsetTopic,
} from "./events/event.ts";
export { lookUntil } from "./events/looking.ts";
export { eventsAfter, eventsBefore, oldestEventSeq } from "./events/store.ts";
export type { Subscription } from "./events/subscription.ts";
export { type Call, defineFeature, type Feature } from "./feature.ts";
export type { GuardedFetch, GuardedRequest, GuardedResponse, Network } from "./guarded-fetch.ts";
export { hook, on } from "./hooks.ts";
export { deadlineSweep } from "./jobs/deadline-sweep.ts";
export { type JobRun, job, RetryLater } from "./jobs/job.ts";
export { countJobs } from "./jobs/store.ts";
export { withLockout } from "./lockouts.ts";
export { createLog, type Log } from "./log.ts";
export { type Operation, operation } from "./operations/define.ts";
export { type CallRequest, type Dispatcher, IdempotencyKey, type Result } from "./operations/dispatcher.ts";
export { idempotent } from "./operations/idempotency.ts";
export { isBlank, isRecord, type Problem, parseInput, problemsOf, validate, withAliases } from "./operations/input.ts";
export { type JsonSchema, publishedAs, publishedSchema, resultSchema } from "./operations/published.ts";
export { jsonOf, retryAfterMs } from "./outside-answers.ts";
export { prunes, pruning, RUNTIME_PRUNING } from "./pruning.ts";
export { type Runtime, startRuntime } from "./runtime.ts";
export type { Sealer } from "./sealer.ts";
export { serverState } from "./server-state.ts";
export { standardFetch } from "./standard-fetch.ts";
export { inThread } from "./thread.ts";
export { checkUrl, isAllowedHost, mayCarrySecrets, RefusedUrl, Unreachable } from "./url-guard.ts";
