import { createReadStream } from "node:fs";
import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { z } from "zod";
import { invalid, tooLong } from "#kernel";
import { type Change, operation, type Session, validate } from "#runtime";
import type { Spooled } from "#storage";
import { attachBlob, type StoredBlob, type Storer, storeBlob } from "#workspace/blobs";
import { createItem, fileItem } from "#workspace/items";
import {
  firstReading,
  PDF,
  readText,
  SIGNATURE_BYTES,
  typeOfBytes,
  typeOfName,
  typeOfReceived,
  UNKNOWN_TYPE,
} from "./formats.ts";
import { BODY_CHARS, file, type Reading } from "./kind.ts";
import { Details, Filename, LinkedFile, presentLinked } from "./schema.ts";

const MAX_INLINE_MB = 10;
/** What a model may write into a call. A real upload may be of any type. */
const INLINE_TYPES = /^(image\/(png|jpeg|webp|gif)|application\/(pdf|json)|text\/(plain|markdown|csv))$/;

/** Bytes in the store, and what is known of their text. */
export interface Stored {
  blob: StoredBlob;
  reading: Reading;
  text?: string;
}

export const startOf = ({ path }: Spooled) => buffer(createReadStream(path, { end: SIGNATURE_BYTES - 1 }));

/** Short text is read at once, so that it can be searched as soon as the call returns. The rest is left to a job. */
export async function storeSpooled(storer: Storer, bytes: Spooled, mime_type: string): Promise<Stored> {
  const reading = firstReading(mime_type);
  const isShortText = reading.text_status === "reading" && mime_type !== PDF && bytes.size <= BODY_CHARS;
  const read = isShortText ? readText(await readFile(bytes.path), mime_type) : { reading };
  return { ...read, blob: await storeBlob(storer, bytes, { mime_type, is_image: 0 }) };
}

export async function storeInline(session: Session, content: Buffer, type: string): Promise<Stored> {
  if (content.length > MAX_INLINE_MB << 20) {
    throw tooLong(`Content in a call may be at most ${MAX_INLINE_MB} MB. Use create_file_upload for more.`);
  }
  return storeContent(session, content, type);
}

export async function storeContent(storer: Storer, content: Buffer, type: string): Promise<Stored> {
  const bytes = await storer.services.blobs.spool([content]);
  return storeSpooled(storer, bytes, type).finally(bytes.discard);
}

export async function addFile(change: Change, details: Details, stored: Stored, { isFromOutside = false } = {}) {
  const { filename: title, visibility, tags = [], source, ...filing } = details;
  const { blob, reading, text } = stored;
  const { id: blob_id, mime_type, size, sha256 } = blob;
  const data = { ...reading, blob_id, mime_type, size, sha256, tags, source, public_token: null, link_round: 0 };
  const item = await createItem(change, file, { title, data, body: text, visibility, isFromOutside });
  await attachBlob(change, blob, item);
  await fileItem(change, file, item, filing);
  return presentLinked(change, item);
}

/** Node skips what is not base64, and would store a damaged file without a word. */
function fromBase64(given: string): Buffer {
  const digits = given
    .replace(/^data:[^,]*;base64,/, "")
    .replace(/\s+/g, "")
    .replace(/={1,2}$/, "");
  if (/[^\w+/-]/.test(digits) || digits.length % 4 === 1) {
    throw invalid("content_base64 is not base64. For text, use content_text.");
  }
  return Buffer.from(digits, "base64");
}

const Input = Details.extend({
  filename: Filename.optional().describe("Required. With its extension, up to 300 characters"),
  content_text: z.string().optional().describe("The content, if it is text"),
  content_base64: z.string().optional().describe("Or any other content, in base64"),
});

async function receive(session: Session, { content_text, content_base64, ...given }: z.output<typeof Input>) {
  const { upload } = session;
  if ([upload, content_text, content_base64].filter((content) => content !== undefined).length !== 1) {
    throw invalid("Give either content_text or content_base64, or post a multipart form with the field file.");
  }
  const filename = validate(Filename, given.filename ?? upload?.name, ["filename"]);
  const details = { ...given, filename };
  const known = given.mime_type ?? typeOfName(filename);
  if (upload) {
    const type = known ?? typeOfReceived(filename, upload.mimeType, await startOf(upload));
    return { details, ...(await storeSpooled(session, upload, type)) };
  }

  const content = content_text === undefined ? fromBase64(content_base64 ?? "") : Buffer.from(content_text);
  const type = known ?? (content_text === undefined ? (typeOfBytes(content) ?? UNKNOWN_TYPE) : "text/plain");
  if (!INLINE_TYPES.test(type)) {
    throw invalid(
      `Content in a call must be PNG, JPEG, WebP, GIF, PDF, JSON, CSV, Markdown or plain text, not ${type}. Set mime_type to one of those, or use create_file_upload.`,
    );
  }
  return { details, ...(await storeInline(session, content, type)) };
}

export const createFile = operation({
  name: "create_file",
  aliases: ["upload_file"],
  summary: `Save a PNG, JPEG, WebP, GIF, PDF, JSON, CSV, Markdown or text file of up to ${MAX_INLINE_MB} MB, and get a link that works for a week. For a file that is on your disk, use create_file_upload.`,
  http: "POST /files",
  who: "member",
  effect: "write",
  toolset: "workspace",
  creates: true,
  upload: {},
  sensitive: true,
  argumentAliases: { name: "filename" },
  input: Input,
  output: LinkedFile,
  prepare: receive,
  run: (change, { content_text }, { details, ...stored }) =>
    addFile(change, details, stored, { isFromOutside: content_text === undefined }),
});
