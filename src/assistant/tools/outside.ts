// What every tool that calls an outside service has in common.
import { z } from "zod";
import { BusError, forbidden, messageOf, preview, truncate, wellFormed } from "#kernel";
import { RefusedUrl, Unreachable } from "#runtime";

const MAX_ANSWER_CHARS = 50_000;

export const ADDED_TOOL = { http: "POST /run-tool", who: "member", effect: "external", toolset: "assistant" } as const;

export const OutsideText = z.object({
  text: z.string(),
  truncated: z.boolean().describe(`The text was cut at ${MAX_ANSWER_CHARS} characters`),
  untrusted: z.literal(true),
});

export const outsideText = (text: string): z.input<typeof OutsideText> => ({
  text: wellFormed(truncate(text, MAX_ANSWER_CHARS)),
  truncated: text.length > MAX_ANSWER_CHARS,
  untrusted: true,
});

export const quotation = (text: string) => wellFormed(truncate(text.trim(), 2000));

/** Says whether the request can have arrived, so that nobody repeats one blindly. `hide` takes secrets out. */
export function failureOf(error: unknown, service: string, hide: (text: string) => string): BusError {
  if (error instanceof RefusedUrl) return forbidden(hide(error.message));
  const detail =
    error instanceof Unreachable
      ? `${service} cannot be reached, so nothing was sent. Try again later.`
      : `${service} gave no whole answer, so the call may or may not have taken effect. Check before you repeat it.`;
  return new BusError("unavailable", detail, { quoted: quotation(preview(hide(messageOf(error)), 500)) });
}
