import { defineFeature } from "#runtime";
import type { CanvasKind } from "./kind.ts";
import { presence } from "./presence.ts";
import { Roster } from "./roster.ts";
import { syncing } from "./syncing.ts";

export { BLANK, type Canvas, defineCanvas, ElementId } from "./kind.ts";
export { listCanvases } from "./listing.ts";
export { mergeEdits, newElementId } from "./merging.ts";
export { outlinesOf } from "./store.ts";

/** What whiteboards and card walls share: the merge, and presence. */
export function canvases(kinds: readonly CanvasKind[]) {
  const roster = new Roster();
  return defineFeature({
    operations: [...syncing(kinds), ...presence(kinds, roster)],
    start: (services) => roster.start(services),
  });
}
