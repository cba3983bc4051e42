import { defineFeature } from "#runtime";

export const briefing = defineFeature({});
