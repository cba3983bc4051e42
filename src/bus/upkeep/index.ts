import { defineFeature, RUNTIME_PRUNING } from "#runtime";
import { prune, schedulePruning } from "./pruning.ts";

export const upkeep = defineFeature({ jobs: [prune], reactions: RUNTIME_PRUNING, start: schedulePruning });
