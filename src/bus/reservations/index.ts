import { defineFeature } from "#runtime";

export const reservations = defineFeature({});
