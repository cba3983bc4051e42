import { z } from "zod";
import { invalid } from "../errors.ts";
import {
  type Family,
  FORMATS,
  type Format,
  formatsFor,
  JOB_OPERATIONS,
  JOB_OPTIONS,
  OFFERS,
  SOURCES,
} from "./catalogue.ts";

const MAX_SECONDS = 86_400;
const Seconds = z.number().min(0).max(MAX_SECONDS).optional();

/** All that a worker is told to do. It holds choices and numbers, and none of a member's text. */
export const Order = z.object({
  operation: z.enum(JOB_OPERATIONS),
  /** The input's extension. */
  source: z.string(),
  format: z.enum(Object.keys(FORMATS) as Format[]),
  start_seconds: Seconds.describe("media.trim: where the part to keep starts. Default: the start"),
  end_seconds: Seconds.describe(`media.trim: where it ends, up to ${MAX_SECONDS}. Default: the end`),
  at_seconds: Seconds.describe("media.thumbnail: the frame's time. Default: 0"),
  width: z.int().min(16).max(7680).optional().describe("media: scale the picture down to this, 16-7680 pixels"),
});
export type Order = z.output<typeof Order>;

/** Fills in the format, and refuses what is not on offer. The server asks this, and so does the worker. */
export function checkOrder(wanted: Omit<Order, "format"> & { format?: Format | undefined }): Order {
  const { operation, source, start_seconds, end_seconds } = wanted;
  const offer = OFFERS[operation];
  const formats = formatsFor(operation, source);
  const format = wanted.format ?? formats[0];
  if (!format || formats.length === 0) {
    const taken = (Object.keys(offer.formats) as Family[]).flatMap((family) => SOURCES[family]);
    throw invalid(`${operation} takes a file whose name ends in one of: ${taken.join(", ")}.`);
  }
  if (!formats.includes(format)) {
    throw invalid(`${operation} cannot make ${format} of ${source}. Set format to one of: ${formats.join(", ")}.`);
  }

  const stray = JOB_OPTIONS.find((option) => wanted[option] !== undefined && !offer.options.includes(option));
  if (stray) throw invalid(`${operation} takes no ${stray}. Leave it out.`);
  if (operation === "media.trim" && start_seconds === undefined && end_seconds === undefined) {
    throw invalid("media.trim needs start_seconds, end_seconds or both.");
  }
  if (end_seconds !== undefined && end_seconds <= (start_seconds ?? 0)) {
    throw invalid("end_seconds must be after start_seconds.");
  }
  return { ...wanted, format };
}
