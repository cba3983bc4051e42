import { defineFeature } from "#runtime";

export const grants = defineFeature({});
