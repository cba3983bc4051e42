import { defineFeature } from "#runtime";

export const claims = defineFeature({});
