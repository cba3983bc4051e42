import { invalid } from "#kernel";
import type { Db } from "#storage";
import { findBlob, type StoredBlob, type Storer, storeBlob } from "./store.ts";

export const MAX_IMAGE_BYTES = 10 << 20;

/** How each format starts, read as Latin-1. SVG is not among them: it is a document that can hold scripts. */
const SIGNATURES = {
  png: /^\x89PNG\r\n/,
  jpeg: /^\xff\xd8\xff/,
  gif: /^GIF8[79]a/,
  webp: /^RIFF.{4}WEBP/s,
  avif: /^.{4}ftypavi[fs]/s,
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are the bytes that it starts with
  ico: /^\0\0\x01\0/,
};

/**
 * Stores an image for `attachBlob` to give to an item. Call it in `prepare` or in a job. `path` is on this server, and
 * serves the image to whoever has it until the item is destroyed.
 */
export async function storeImage(storer: Storer, bytes: Buffer): Promise<StoredBlob & { path: string }> {
  const start = bytes.toString("latin1", 0, 12);
  const format = Object.entries(SIGNATURES).find(([, signature]) => signature.test(start))?.[0];
  if (!format) throw invalid("That is not a PNG, JPEG, GIF, WebP, AVIF or ICO image. Save it as one of those.");

  const file = await storer.services.blobs.spool([bytes], MAX_IMAGE_BYTES);
  const mime_type = format === "ico" ? "image/x-icon" : `image/${format}`;
  const blob = await storeBlob(storer, file, { mime_type, is_image: 1 }).finally(file.discard);
  return { ...blob, path: `/images/${blob.id}.${format}` };
}

export async function findImage(db: Db, id: string): Promise<StoredBlob | undefined> {
  const blob = await findBlob(db, id);
  return blob?.is_image && blob.item_id ? blob : undefined;
}
