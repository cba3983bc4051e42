/** Sequence numbers after the first, up to and including the second. */
export type Range = [after: number, upTo: number];

const MAX_RANGES = 8;

/** Keeps ranges sorted and apart. Past the limit the oldest gap closes, so that a reader's record stays small. */
export function addRange(ranges: readonly Range[], added: Range): Range[] {
  const merged: Range[] = [];
  for (const [after, upTo] of [...ranges, added].sort((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && after <= last[1]) last[1] = Math.max(last[1], upTo);
    else merged.push([after, upTo]);
  }
  const [first, second, ...rest] = merged;
  return first && second && merged.length > MAX_RANGES ? [[first[0], second[1]], ...rest] : merged;
}

/** What lies between and after the ranges, up to `end`. */
export const gapsUpTo = (ranges: readonly Range[], end: number): Range[] =>
  ranges.map(([, upTo], index): Range => [upTo, ranges[index + 1]?.[0] ?? end]).filter(([after, upTo]) => after < upTo);
