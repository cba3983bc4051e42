import { defineFeature } from "#runtime";
import { events } from "./kinds/events.ts";
import { fake } from "./kinds/fake.ts";
import { muse } from "./kinds/muse.ts";
import { routine } from "./kinds/routine.ts";
import { webhook } from "./kinds/webhook.ts";
import { lifecycle } from "./lifecycle.ts";
import { occasions } from "./occasions.ts";
import { wakerOperations } from "./operations.ts";
import { runWaker } from "./runner.ts";
import { subscribeEvents, unsubscribeEvents } from "./subscriptions.ts";
import { announceEnd } from "./termination.ts";
import type { Waker } from "./waker.ts";

export { checkDestination } from "./destinations.ts";
export { exchange } from "./exchange.ts";
export { REQUEST_CREATED, RequestCreated } from "./kinds/events.ts";
export { webhook } from "./kinds/webhook.ts";
export { removeWaker, saveWaker } from "./registry.ts";
export { WakeView } from "./schema.ts";
export { removedItsWaker } from "./sending.ts";
export { findWaker, optionsOf, wakersOf } from "./store.ts";
export { ChallengeFailed } from "./subscriptions.ts";
export { sendTest } from "./test-call.ts";
export { defineWaker, type Wake } from "./waker.ts";

/** `supplied` are kinds that later features define, such as one that runs a model. */
export function wakers(supplied: readonly Waker[]) {
  const all: Waker[] = [webhook, routine, muse, fake, events, ...supplied];
  const kinds = new Map(all.map((waker) => [waker.kind, waker]));
  return defineFeature({
    operations: [...wakerOperations(kinds), subscribeEvents, unsubscribeEvents],
    reactions: [...occasions(kinds), ...lifecycle(kinds)],
    jobs: [runWaker(kinds), announceEnd],
  });
}
