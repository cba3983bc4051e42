import { defineFeature } from "#runtime";

export const notifications = defineFeature({});
