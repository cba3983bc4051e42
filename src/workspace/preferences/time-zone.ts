import { z } from "zod";
import { serverState, type View } from "#runtime";
import type { Db } from "#storage";

export const storedTimeZone = serverState<string>("time zone");

/** The IANA zone in which the workspace's days begin and end. */
export const workspaceTimeZone = async (db: Db) => (await storedTimeZone.get(db)) ?? "UTC";

/** The calendar date at that moment in that zone, as `2027-01-31`. */
export function dateIn(timeZone: string, moment: number): string {
  const format = new Intl.DateTimeFormat("en", { timeZone, year: "numeric", month: "2-digit", day: "2-digit" });
  const { year, month, day } = Object.fromEntries(format.formatToParts(moment).map(({ type, value }) => [type, value]));
  return `${year}-${month}-${day}`;
}

export const today = async ({ db, now }: View) => dateIn(await workspaceTimeZone(db), now);

/** Corrects the letter case. An alias stays as typed, because ICU would turn Kyiv into Kiev and Kolkata into Calcutta. */
function spelling(typed: string): string | undefined {
  // A bare offset knows nothing of summer time, and only some versions of Node take one.
  if (!/^[a-z]/i.test(typed)) return undefined;
  try {
    const known = new Intl.DateTimeFormat("en", { timeZone: typed }).resolvedOptions().timeZone;
    // ICU also takes abbreviations, and reads BST as Dhaka.
    if (!typed.includes("/")) return known === "UTC" ? known : undefined;
    return known.toLowerCase() === typed.toLowerCase() ? known : typed;
  } catch {
    return undefined;
  }
}

export const TimeZone = z
  .string()
  .trim()
  .max(100)
  .transform((typed) => spelling(typed.replaceAll(" ", "_")))
  .pipe(z.string("must be UTC or an IANA time zone, such as Europe/Berlin or America/New_York"));
