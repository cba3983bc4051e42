import { defineFeature } from "#runtime";
import { ackMessage, reportProgress } from "./handling.ts";
import { getMessage, getThread, listThreads, status } from "./reading.ts";
import { reply, sendMessage } from "./sending.ts";
import { countUnanswered } from "./store.ts";

export { acknowledge, addProgress } from "./handling.ts";
export { answer } from "./sending.ts";
export { countUnanswered, progressOf } from "./store.ts";

export const mail = defineFeature({
  operations: [sendMessage, reply, ackMessage, reportProgress, getMessage, getThread, listThreads, status],
  trailer: async ({ db, actor }) => ({ unanswered: await countUnanswered(db, actor.name) }),
});
