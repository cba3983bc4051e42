import { defineFeature } from "#runtime";
import { deletion } from "#workspace/items";
import { assignment } from "./assigning.ts";
import { clearFeatureRepository, getFeatureRepository, setFeatureRepository } from "./connecting.ts";
import { following } from "./following.ts";
import { gates } from "./gates.ts";
import {
  addScreenshot,
  createFeatureRequest,
  getFeatureRequest,
  listFeatureRequests,
  removeScreenshot,
  updateFeatureRequest,
} from "./ideas.ts";
import { featureRequest } from "./kind.ts";
import { approveFeatureRequest, moveFeatureRequest, syncFeatureRequest } from "./moving.ts";

export { fileIdea } from "./ideas.ts";
export { connected as connectedRepository, TOKEN as GITHUB_TOKEN } from "./repository.ts";

export const featureRequests = defineFeature({
  kinds: [featureRequest],
  operations: [
    createFeatureRequest,
    getFeatureRequest,
    listFeatureRequests,
    updateFeatureRequest,
    deletion(featureRequest, "delete_feature_request", "DELETE /feature-requests/:id"),
    addScreenshot,
    removeScreenshot,
    approveFeatureRequest,
    moveFeatureRequest,
    syncFeatureRequest,
    getFeatureRepository,
    setFeatureRepository,
    clearFeatureRepository,
  ],
  jobs: [following],
  reactions: [...gates, ...assignment],
});
