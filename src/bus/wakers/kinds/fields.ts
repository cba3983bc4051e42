import { z } from "zod";
import { HttpUrl } from "#kernel";

/** `set_waker` checks a field of this format as a destination. */
export const address = (title: string) => HttpUrl.meta({ title, format: "uri" });

/** Sent in a header. Space around it comes from pasting. */
export const bearerToken = (title: string) =>
  z
    .string()
    .trim()
    .max(2000)
    .regex(/^[\x21-\x7e]+$/, "must be one word of ASCII characters")
    .meta({ title, writeOnly: true });
