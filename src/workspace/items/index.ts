import { defineFeature } from "#runtime";
import type { Kind } from "./kind.ts";
import { operationsOver } from "./operations.ts";

export { accessRule, audienceOf, checkMay, isShared, mayEdit, mayManage, visibleItems } from "./access.ts";
export {
  announce,
  archiveItem,
  createItem,
  editItem,
  type ItemPatch,
  itemDestroying,
  itemSaved,
  restoreItem,
  saveItem,
} from "./changes.ts";
export { collection, collectionFor, collectionIds, fileItem, isFileable, itemUnfiled, unfileItem } from "./filing.ts";
export { defineKind, type Kind, toolsetOf } from "./kind.ts";
export {
  byTitle,
  isForModel,
  Listing,
  matchingItems,
  Page,
  pageOf,
  pageOfItems,
  TextOffset,
  TextPage,
  textPageOf,
} from "./listing.ts";
export { MAX_AT_ONCE } from "./operations.ts";
export {
  findVisible,
  requireAnyItem,
  requireEditable,
  requireItem,
  requireManaged,
  titledItems,
} from "./references.ts";
export {
  Clear,
  Filing,
  ItemRef,
  ItemShape,
  isUntrusted,
  MAX_TITLE_CHARS,
  presentItem,
  presentItems,
  Sharing,
  Title,
  Version,
} from "./schema.ts";
export { searchSourceOf } from "./searching.ts";
export { findItem, fold, type Item, LISTED_COLUMNS, type Listed, withData } from "./store.ts";
export { titlesOver } from "./titles.ts";
export { deletion, restoration } from "./trash.ts";

export const items = (kinds: readonly Kind[]) => defineFeature({ operations: operationsOver(kinds) });
