import { defineFeature } from "#runtime";
import { listActivity, listChanges } from "./operations.ts";

export { changesSince, listChanges } from "./operations.ts";
export { topicsOf } from "./topics.ts";

export const activity = defineFeature({ operations: [listChanges, listActivity] });
