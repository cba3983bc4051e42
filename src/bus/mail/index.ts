import { countUnanswered } from "#bus/conversations";
import { defineFeature } from "#runtime";
import { ackMessage, reportProgress } from "./handling.ts";
import { getMessage, getThread, listThreads, readThreadBack, status } from "./reading.ts";
import { reply, sendMessage } from "./sending.ts";

export { acknowledge, addProgress } from "./handling.ts";
export { answer } from "./sending.ts";

export const mail = defineFeature({
  operations: [
    sendMessage,
    reply,
    ackMessage,
    reportProgress,
    getMessage,
    getThread,
    listThreads,
    readThreadBack,
    status,
  ],
  trailer: async ({ db, actor }) => ({ unanswered: await countUnanswered(db, actor.name) }),
});
