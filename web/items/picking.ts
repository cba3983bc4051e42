interface Counted {
  id: string;
  name: string;
  count: number;
}

/** An empty collection waits behind a toggle, unless it is picked or searched for by name. */
export function choicesOf<Row extends Counted>(rows: Row[], picked: readonly string[], showsEmpty: boolean) {
  const shown = rows.filter(({ id, count }) => showsEmpty || count > 0 || picked.includes(id));
  return { shown, hidden: rows.length - shown.length };
}

export function labelOf(rows: Counted[], picked: readonly string[]): string {
  if (picked.length > 1) return `${picked.length} collections`;
  return picked.length === 0 ? "All collections" : (rows.find(({ id }) => id === picked[0])?.name ?? "1 collection");
}
