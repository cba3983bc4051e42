import { defineFeature } from "#runtime";
import { approveResult, onResultDecision, requestChanges, undoDecision } from "./deciding.ts";
import { listResults } from "./listing.ts";
import { getResult, postResult } from "./operations.ts";

export type { Card } from "./cards.ts";
export { resultWaiting } from "./deciding.ts";
export { resultsSentBack, SentBack } from "./sent-back.ts";
export { requireResult } from "./store.ts";

export const results = defineFeature({
  operations: [postResult, getResult, listResults, approveResult, requestChanges, undoDecision],
  reactions: [onResultDecision],
});
