import { z } from "zod";
import { canonicalName, NAME_PATTERN, NAME_RULE } from "./names.ts";
import { DEFAULT_PAGE_ROWS, MAX_PAGE_ROWS } from "./paging.ts";

/** The name of a member or room that should exist. A wrong one is `not_found`, with suggestions. */
export const Name = z.string().min(1).transform(canonicalName);

export const NewName = Name.pipe(z.string().regex(NAME_PATTERN, NAME_RULE));

export const Id = z.string().trim().min(1);

export const Text = z.string().refine((text) => text.trim() !== "", "must not be empty");

export const JsonObject = z.record(z.string(), z.unknown());

export const HttpUrl = z
  .string()
  .trim()
  .max(2000)
  .refine((text) => {
    const url = URL.parse(text);
    return url !== null && /^https?:\/\//i.test(text) && url.username === "" && url.password === "";
  }, "must be an http or https URL without a user name or password");

/** Clamped, not refused: some clients never show a model the maximum. */
export const Limit = z
  .int()
  .min(1)
  .transform((rows) => Math.min(rows, MAX_PAGE_ROWS))
  .prefault(DEFAULT_PAGE_ROWS)
  .describe(`1-${MAX_PAGE_ROWS}, default ${DEFAULT_PAGE_ROWS}`);

const IsoTime = z.union([z.iso.datetime({ offset: true }), z.iso.date()]).transform((text) => new Date(text));

export const Since = z
  .union([z.int().min(0), IsoTime], "must be a cursor from an earlier result, or an ISO time with its zone")
  .optional()
  .describe("Cursor from the last result");

export type Since = z.output<typeof Since>;

/** Present when `since` named a place that the server does not have, and was ignored. */
export const Reset = z.literal(true).optional();
