import { defineFeature } from "#runtime";

export const upkeep = defineFeature({});
