import { defineFeature } from "#runtime";
import { listChanges } from "./changes.ts";
import { type ItemTitles, listActivity } from "./feed.ts";

export { changesSince, listChanges } from "./changes.ts";
export { Area, areaOf, BOOKKEEPING, type ItemTitles, latestActivity, readersOf, TitledEvent } from "./feed.ts";
export { Event } from "./paging.ts";
export { topicsOf } from "./topics.ts";

export const activity = (titlesOf: ItemTitles) => defineFeature({ operations: [listChanges, listActivity(titlesOf)] });
