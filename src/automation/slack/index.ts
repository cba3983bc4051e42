import { defineFeature } from "#runtime";
import { listSlackChannels } from "./channels.ts";
import { connectSlack, disconnectSlack, getSlack } from "./connection.ts";
import { hearing } from "./hearing.ts";
import { sendSlackMessage } from "./posting.ts";
import { pruneEvents } from "./receiving.ts";
import { replying, replyWhenDone } from "./replying.ts";

export { slackTrigger } from "./binding.ts";
export { findConnection } from "./connection.ts";
export { EVENTS_PATH } from "./manifest.ts";
export { receiveEvent } from "./receiving.ts";

export const slack = defineFeature({
  operations: [sendSlackMessage, getSlack, connectSlack, disconnectSlack, listSlackChannels],
  jobs: [hearing, replying],
  reactions: [replyWhenDone, pruneEvents],
});
