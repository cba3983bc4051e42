import { defineFeature } from "#runtime";
import { approveResult, onResultDecision, requestChanges, undoDecision } from "./deciding.ts";
import { getResult, postResult } from "./operations.ts";

export type { Card } from "./cards.ts";
export { resultWaiting } from "./deciding.ts";
export { requireResult } from "./store.ts";

export const results = defineFeature({
  operations: [postResult, getResult, approveResult, requestChanges, undoDecision],
  reactions: [onResultDecision],
});
