import { defineFeature } from "#runtime";

export const oversight = defineFeature({});
