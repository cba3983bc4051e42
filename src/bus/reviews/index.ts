import { defineFeature } from "#runtime";
import { attentionReactions } from "./attention.ts";
import { decideReview, needsYou } from "./operations.ts";
import { followCapSetting, pauseReactions } from "./paused-rooms.ts";

export {
  decide,
  fileReview,
  onDecision,
  recordDecision,
  reviewDecided,
  reviewFiled,
  reviewWithdrawn,
  tellRequester,
  withdrawReview,
} from "./queue.ts";
export { Decision, DecisionNote } from "./schema.ts";
export { findReview, latestDecision, type ReviewRow, reviewsFor } from "./store.ts";

export const reviews = defineFeature({
  operations: [needsYou, decideReview],
  reactions: [...pauseReactions, ...attentionReactions],
  start: followCapSetting,
});
