import { defineFeature } from "#runtime";

export const search = defineFeature({});
