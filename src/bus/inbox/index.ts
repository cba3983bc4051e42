import { defineFeature } from "#runtime";
import { markThreadSeen, readInbox, waitForMessages } from "./operations.ts";

export const inbox = defineFeature({ operations: [readInbox, waitForMessages, markThreadSeen] });
