/** Milliseconds since the epoch. Every stored time and deadline comes from one, so tests can move it. */
export type Clock = () => number;

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export function isoTime(time: number): string;
export function isoTime(time: number | null): string | null;
export function isoTime(time: number | null) {
  return time === null ? null : new Date(time).toISOString();
}
