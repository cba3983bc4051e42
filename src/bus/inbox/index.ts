import { defineFeature } from "#runtime";
import { followRequest } from "./following.ts";
import { markThreadSeen, readInbox, waitForMessages } from "./operations.ts";
import { waitForWake } from "./wake-ups.ts";

export type { FollowedRequest } from "./following.ts";

export const inbox = defineFeature({
  operations: [readInbox, waitForMessages, waitForWake, followRequest, markThreadSeen],
});
