import { z } from "zod";
import { isoTime } from "#kernel";
import type { View } from "#runtime";
import { Filing, ItemShape, type Listed, presentItem, presentItems, Sharing, Title } from "#workspace/items";
import { essenceOf } from "./formats.ts";
import { type FileData, Reading } from "./kind.ts";
import { LINK_LIFETIMES, publicUrl, signedLink } from "./signing.ts";

const MAX_SOURCE_CHARS = 2000;

/** The last part of a path, without what could break a line or disguise the extension. */
const withoutPath = (name: string) =>
  name
    .replace(/^.*[/\\]/s, "")
    .replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "")
    .normalize();

export const Filename = z
  .string()
  .transform(withoutPath)
  .pipe(Title.refine((name) => !/^\.+$/.test(name), "must be more than dots"))
  .describe("With its extension, up to 300 characters");

export const Tags = z.array(z.string().trim().min(1).max(50)).max(20).optional().describe("Up to 20");

/** All about a new file but its bytes. */
export const Details = z.object({
  filename: Filename,
  mime_type: z
    .string()
    .transform(essenceOf)
    .pipe(z.string("must be a media type, such as image/png"))
    .optional()
    .describe("Default: from the extension"),
  visibility: Sharing,
  tags: Tags,
  source: z
    .record(z.string(), z.unknown())
    .refine(
      (source) => JSON.stringify(source).length <= MAX_SOURCE_CHARS,
      `must be at most ${MAX_SOURCE_CHARS} characters`,
    )
    .optional()
    .describe(`Where it comes from, as JSON of up to ${MAX_SOURCE_CHARS} characters`),
  ...Filing,
});
export type Details = z.output<typeof Details>;

export const FileShape = ItemShape.extend({
  name: z.string(),
  mime_type: z.string(),
  size: z.int(),
  tags: z.array(z.string()),
  ...Reading.shape,
  public_url: z.string().optional(),
});

/** One file, with a link that downloads it without a key. */
export const LinkedFile = FileShape.extend({
  sha256: z.string(),
  source: z.string().optional().describe("JSON"),
  url: z.string(),
  url_expires_at: z.string(),
});

const ownFields = (view: View, item: Listed<FileData>) => ({ name: item.title, public_url: publicUrl(view, item) });

export async function presentFiles(view: View, items: Listed<FileData>[]) {
  const shown = await presentItems(view, items);
  return shown.map((each, at) => ({ ...each, ...ownFields(view, items[at] as Listed<FileData>) }));
}

export async function presentLinked(view: View, item: Listed<FileData>) {
  const shown = await presentItem(view, item);
  const { url, expiresAt } = signedLink(view, item, shown.can_manage ? LINK_LIFETIMES.week : LINK_LIFETIMES.hour);
  const source = shown.source && JSON.stringify(shown.source);
  return { ...shown, ...ownFields(view, item), source, url, url_expires_at: isoTime(expiresAt) };
}
