import { defineFeature } from "#runtime";
import { markThreadSeen, readInbox, waitForMessages } from "./operations.ts";
import { waitForWake } from "./wake-ups.ts";

export const inbox = defineFeature({ operations: [readInbox, waitForMessages, waitForWake, markThreadSeen] });
