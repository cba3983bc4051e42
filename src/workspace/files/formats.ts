import { getMimeType, mimes } from "hono/utils/mime";
import { wellFormed } from "#kernel";
import type { Reading } from "./kind.ts";

export const PDF = "application/pdf";
export const UNKNOWN_TYPE = "application/octet-stream";

const OFFICE = "application/vnd.openxmlformats-officedocument";
const TYPES = {
  ...mimes,
  md: "text/markdown",
  markdown: "text/markdown",
  log: "text/plain",
  // Among agents, this is source code far more often than video.
  ts: "text/plain",
  wav: "audio/wav",
  m4a: "audio/mp4",
  mov: "video/quicktime",
  docx: `${OFFICE}.wordprocessingml.document`,
  xlsx: `${OFFICE}.spreadsheetml.sheet`,
  pptx: `${OFFICE}.presentationml.presentation`,
};

/** Without parameters, or undefined if it is no media type. */
export const essenceOf = (type = "") => /^\s*([\w.+-]{1,60}\/[\w.+-]{1,100})\s*(;|$)/.exec(type)?.[1]?.toLowerCase();

/** By name first, because clients differ: Windows calls a CSV file a spreadsheet. */
export const typeOfName = (name: string) => essenceOf(getMimeType(name, TYPES));

export const SIGNATURE_BYTES = 8;

/** Only a PDF is told by its first bytes. Text needs no telling: whatever has no type is tried as text. */
export const typeOfBytes = (bytes: Buffer) =>
  /^%PDF-\d\.\d/.test(bytes.toString("latin1", 0, SIGNATURE_BYTES)) ? PDF : undefined;

/** The bytes count before the claim, because a form's part that names no type is called plain text. */
export const typeOfReceived = (name: string, claimed: string, start: Buffer) =>
  typeOfName(name) ?? typeOfBytes(start) ?? essenceOf(claimed) ?? UNKNOWN_TYPE;

const claimsText = (type: string) => /^text\/|^application\/(.+\+)?(json|xml)$/.test(type);
/** Configuration and source files come under many types, which differ from one desktop to the next, and often under none. */
const mayBeText = (type: string) => !/^(image|audio|video|font)\/|zip$|officedocument/.test(type);

/** What is known before the bytes are read. */
export const firstReading = (type: string): Reading => (mayBeText(type) ? { text_status: "reading" } : NO_TEXT);

const NO_TEXT: Reading = { text_status: "none", text_note: "Only PDFs and text files are searched by their content." };

export const unreadable = (text_note: string): Reading => ({ text_status: "unreadable", text_note });

function decode(bytes: Uint8Array, isCut: boolean) {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes, { stream: isCut });
  } catch {
    return undefined;
  }
}

/** `isCut` says that the file goes on after these bytes. */
export function readText(bytes: Uint8Array, type: string, isCut = false): { reading: Reading; text: string } {
  const decoded = decode(bytes, isCut);
  // A log may hold a stray NUL. Many are no text, and neither is one in a file that does not claim to be text.
  const nuls = decoded ? decoded.length - decoded.replaceAll("\0", "").length : 0;
  if (decoded === undefined || nuls > (claimsText(type) ? decoded.length / 10 : 0)) {
    const notUtf8 = unreadable("It is not UTF-8 text. Save it as UTF-8, and upload it again.");
    return { reading: claimsText(type) ? notUtf8 : NO_TEXT, text: "" };
  }
  const text = wellFormed(decoded);
  return { reading: text.trim() ? { text_status: "searchable" } : unreadable("It is empty."), text };
}
