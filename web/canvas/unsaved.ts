// Edits that the server has not answered are kept in the browser, so they outlast a reload and a closed tab.
import type { Batch } from "./replica.ts";

const PREFIX = "ab-unsaved ";
/** Tabs share the storage, so each writes under names of its own. They sort by age. */
const TAB = `${Date.now()} ${Math.random()}`;

const namesFrom = (start: string) =>
  Object.keys(localStorage)
    .filter((name) => name.startsWith(start))
    .sort();

export function unsavedEdits(person: string, canvas: string) {
  const start = `${PREFIX}${person} ${canvas} `;
  return {
    /** Takes over whatever any tab has left. */
    take: () =>
      namesFrom(start).flatMap((name): Batch[] => {
        const batches = JSON.parse(localStorage.getItem(name) ?? "[]");
        localStorage.removeItem(name);
        return batches;
      }),
    keep(batches: Batch[]) {
      localStorage.removeItem(start + TAB);
      try {
        if (batches.length > 0) localStorage.setItem(start + TAB, JSON.stringify(batches));
      } catch {
        // The storage is full. The edits are still in the page, which asks before it is closed.
      }
    },
  };
}

export function forgetUnsavedEdits(): void {
  for (const name of namesFrom(PREFIX)) localStorage.removeItem(name);
}
