import { defineFeature } from "#runtime";
import { listModelProfiles, resetModelProfile, setModelProfile, testModelProfile } from "./operations.ts";

export { embedTexts, isRefusedInput, languageModel, requireProfile, safeFailure } from "./calling.ts";
export { ModelId } from "./operations.ts";
export { isOpenRouter, type Profile, profileChanged, profileOf, ROLES } from "./profiles.ts";

export const models = defineFeature({
  operations: [listModelProfiles, setModelProfile, resetModelProfile, testModelProfile],
});
