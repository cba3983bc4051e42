import { defineFeature } from "#runtime";
import type { Kind } from "#workspace/items";
import { decisions } from "./conflicts/deciding.ts";
import { readingConflicts, resolveConflict } from "./conflicts/operations.ts";
import { sourceKindsAmong } from "./evidence.ts";
import { following } from "./following.ts";
import { ageing } from "./pages/ageing.ts";
import { confirmKnowledgePage, updateKnowledgePage } from "./pages/editing.ts";
import { readingPages } from "./pages/reading.ts";
import { readingBriefs } from "./passes/briefs.ts";
import { compileCollection, passEndings } from "./passes/starting.ts";
import { policies } from "./policies/operations.ts";

export { knowledgePage } from "./kind.ts";
export { compilation } from "./passes/procedure.ts";

/** Compiles a collection's items into pages, within a boundary that a person sets. */
export function knowledge(kinds: readonly Kind[]) {
  const sourceKinds = sourceKindsAmong(kinds);
  const policy = policies(sourceKinds);
  return defineFeature({
    operations: [
      compileCollection(kinds),
      ...readingPages(sourceKinds),
      updateKnowledgePage(sourceKinds),
      confirmKnowledgePage,
      ...readingConflicts(sourceKinds),
      resolveConflict,
      ...readingBriefs(sourceKinds),
      ...policy.operations,
    ],
    jobs: [ageing.job],
    reactions: [decisions, ...following, ...passEndings, ...policy.reactions],
  });
}
