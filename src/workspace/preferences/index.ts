import { defineFeature } from "#runtime";
import { getPreferences, setFeatureFlag, setTimeZone } from "./operations.ts";

export { hiddenFeaturesOf } from "./operations.ts";
export { TimeZone, today, workspaceTimeZone } from "./time-zone.ts";

export const preferences = defineFeature({ operations: [getPreferences, setTimeZone, setFeatureFlag] });
