import { defineFeature } from "#runtime";

export const wakers = defineFeature({});
