/** One element of a canvas, such as a shape or a card: a flat record of JSON values. */
export type Fields = Record<string, unknown>;

/**
 * A change to one element. It names only the fields that its author changed, so edits to different elements, or to
 * different fields of one, all hold. Of two edits to one field, the later to reach the server holds.
 */
export interface Edit {
  id: string;
  /** What to start from if the element is not there. Without this, an edit to a removed element does nothing. */
  create?: Fields | undefined;
  set?: Fields | undefined;
  remove?: boolean | undefined;
}

export function applyEdit(current: Fields | undefined, { create, set, remove }: Edit): Fields | undefined {
  const base = remove ? undefined : (current ?? create);
  return base && { ...base, ...set };
}

/** One edit that does the work of two in a row. */
export function joinEdits(first: Edit | undefined, second: Edit): Edit {
  if (!first || second.remove) return second;
  if (first.remove) return second.create ? { ...second, set: { ...second.create, ...second.set } } : first;
  return { id: first.id, create: first.create ?? second.create, set: { ...first.set, ...second.set } };
}

const isSame = (a: unknown, b: unknown) => a === b || JSON.stringify(a) === JSON.stringify(b);

/** The edit that turns one state of an element into another, if they differ. */
export function editBetween(id: string, before: Fields | undefined, after: Fields | undefined): Edit | undefined {
  if (!after) return before && { id, remove: true };
  if (!before) return { id, create: after };
  const changed = Object.entries(after).filter(([name, value]) => !isSame(value, before[name]));
  if (changed.length === 0) return undefined;
  const set = Object.fromEntries(changed);
  // Nobody's words are lost: writing on an element brings it back if someone has removed it meanwhile.
  return "text" in set ? { id, create: after, set } : { id, set };
}
