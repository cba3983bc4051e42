import { DAY, SECOND } from "#kernel";
import type { GuardedResponse } from "./guarded-fetch.ts";

/** The header is a number of seconds or a date. */
export function retryAfterMs({ headers }: GuardedResponse, now: number): number | undefined {
  const value = headers.get("retry-after")?.trim() ?? "";
  const ms = /^\d+(\.\d+)?$/.test(value) ? Number(value) * SECOND : Date.parse(value) - now;
  return ms > 0 ? Math.min(Math.ceil(ms), DAY) : undefined;
}

/** An answer's JSON, or undefined if it is none. */
export function jsonOf({ body }: GuardedResponse): unknown {
  try {
    return JSON.parse(body.toString());
  } catch {
    return undefined;
  }
}
