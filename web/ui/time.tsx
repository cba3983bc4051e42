import { useSyncExternalStore } from "react";

const MINUTE = 60_000;
const UNITS = [
  ["day", 1440 * MINUTE],
  ["hour", 60 * MINUTE],
  ["minute", MINUTE],
] as const;
const TICK_MS = 20_000;

const relative = new Intl.RelativeTimeFormat("en", { style: "narrow" });
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const calendar = new Intl.DateTimeFormat("en", { dateStyle: "full" });
const moment = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

export const dateAndTime = (at: string) => moment.format(new Date(at));

function subscribe(onTick: () => void) {
  const timer = setInterval(onTick, TICK_MS);
  return () => clearInterval(timer);
}

function fromNow(at: string): string {
  const distance = Date.parse(at) - Date.now();
  const unit = UNITS.find(([, length]) => Math.abs(distance) >= length);
  if (unit) return relative.format(Math.round(distance / unit[1]), unit[0]);
  // A browser's clock may be a little behind the server's.
  return distance > TICK_MS ? "in under a minute" : "just now";
}

/** A text that depends on the time, kept current. */
export const useTicking = (text: () => string) => useSyncExternalStore(subscribe, text);

/** "5m ago" or "in 2h", kept current; with `asClock`, the time of day. */
export function Time({ at, asClock }: { at: string; asClock?: boolean }) {
  const text = useTicking(() => (asClock ? clock.format(new Date(at)) : fromNow(at)));
  return (
    <time dateTime={at} title={dateAndTime(at)} className="whitespace-nowrap">
      {text}
    </time>
  );
}

export function dayOf(at: string): string {
  const day = calendar.format(new Date(at));
  const today = new Date();
  if (day === calendar.format(today)) return "Today";
  return day === calendar.format(today.setDate(today.getDate() - 1)) ? "Yesterday" : day;
}
