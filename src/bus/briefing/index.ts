import { defineFeature } from "#runtime";
import { getBriefing } from "./operations.ts";

export const briefing = defineFeature({ operations: [getBriefing] });
