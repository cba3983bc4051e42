import { defineFeature } from "#runtime";
import type { Kind } from "./kind.ts";
import { operationsOver } from "./operations.ts";

export {
  audienceOf,
  checkMay,
  findVisible,
  mayEdit,
  mayManage,
  requireAnyItem,
  requireItem,
  titledItems,
  visibleItems,
} from "./access.ts";
export { announce, archiveItem, createItem, editItem, itemDestroying, itemSaved, saveItem } from "./changes.ts";
export { collection, fileItem, unfileItem } from "./filing.ts";
export { defineKind, type Kind } from "./kind.ts";
export { Listing, matchingItems, Page, pageOf } from "./listing.ts";
export { MAX_AT_ONCE } from "./operations.ts";
export { Clear, Filing, ItemRef, ItemShape, presentItem, presentItems, Sharing, Title, Version } from "./schema.ts";
export { searchSourceOf } from "./searching.ts";
export { findItem, type Item, LISTED_COLUMNS, type Listed, withData } from "./store.ts";
export { deletion, restoration } from "./trash.ts";

export const items = (kinds: readonly Kind[]) => defineFeature({ operations: operationsOver(kinds) });
