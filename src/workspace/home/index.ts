import { defineFeature } from "#runtime";
import { activityTallying } from "./activity-tallies.ts";
import { itemTallying } from "./item-tallies.ts";
import { getHome } from "./operations.ts";

export { activityTallies } from "./activity-tallies.ts";
export { lastDays, MAX_DAYS, type Span, TREND_DAYS } from "./days.ts";
export { itemTallies, sumOf } from "./item-tallies.ts";
export { Incomplete } from "./operations.ts";

export const home = defineFeature({ operations: [getHome], reactions: [...itemTallying, ...activityTallying] });
