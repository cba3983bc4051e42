import type { Readable } from "node:stream";
import type { Services } from "#runtime";
import type { ByteRange } from "#storage";
import type { HttpContext } from "#surfaces/http";
import { readBlob, type StoredBlob } from "#workspace/blobs";

/** What a browser shows without running anything. */
const SHOWN = /^(image\/(png|jpeg|gif|webp|avif|bmp|x-icon)|(audio|video)\/[\w.-]+|application\/pdf|text\/plain)$/;
/** Saved when opened, but a page may embed or fetch it. An embedded SVG runs no script. */
const EMBEDDED = /^(image\/svg\+xml|text\/(csv|markdown)|application\/json|font\/\w+)$/;

/** Any other type goes out as plain bytes, which `nosniff` keeps a page from loading as a script or a style. */
function safeHeaders(mimeType: string, name: string, isSaved: boolean) {
  const isShown = SHOWN.test(mimeType);
  const type = isShown || EMBEDDED.test(mimeType) ? mimeType : "application/octet-stream";
  const plainName = name.replace(/[^ -~]|["\\%]/g, "_");
  const exactName = encodeURIComponent(name).replace(/['()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`);
  // A sandbox keeps browsers' PDF viewers and media players from loading. Neither is a page on our origin.
  const isPlayed = /^(audio|video)\/|^application\/pdf$/.test(type);
  return {
    "content-type": type.startsWith("text/") ? `${type}; charset=utf-8` : type,
    "content-disposition": `${isShown && !isSaved ? "inline" : "attachment"}; filename="${plainName}"; filename*=UTF-8''${exactName}`,
    "content-security-policy": isPlayed
      ? "script-src 'none'"
      : "sandbox; default-src 'none'; style-src 'unsafe-inline'",
    "x-content-type-options": "nosniff",
    "x-robots-tag": "noindex",
    "referrer-policy": "no-referrer",
  };
}

/** One range. Any other request for ranges may be answered with the whole, says RFC 9110. */
function rangeOf(header: string | undefined, size: number): ByteRange | undefined {
  const [, first, last] = /^bytes=(\d*)-(\d*)$/i.exec(header ?? "") ?? [];
  if (!first) return last ? { start: Math.max(0, size - Number(last)), end: size - 1 } : undefined;
  if (last && Number(last) < Number(first)) return undefined;
  return { start: Number(first), end: last ? Math.min(Number(last), size - 1) : size - 1 };
}

/** Reads only as fast as the client takes it, which `Readable.toWeb` does not on Node 20. */
function pulled(source: Readable): ReadableStream<Uint8Array> {
  const chunks = source.on("error", () => {})[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: () => void source.destroy(),
  });
}

/** Answers with a user's bytes, under headers with which they can never run on this origin. */
export async function download(
  c: HttpContext,
  services: Services,
  { blob, name }: { blob: StoredBlob; name: string },
  further: Record<string, string> = {},
): Promise<Response> {
  const etag = `"${blob.sha256}"`;
  const headers = {
    ...safeHeaders(blob.mime_type, name, c.req.query("download") !== undefined),
    // Asked for again each time, so that taking a link back takes effect at once.
    "cache-control": "private, no-cache",
    "accept-ranges": "bytes",
    etag,
    ...further,
  };
  if (c.req.header("if-none-match")?.includes(etag)) return new Response(null, { status: 304, headers });

  const range = (c.req.header("if-range") ?? etag) === etag ? rangeOf(c.req.header("range"), blob.size) : undefined;
  if (range && range.start >= blob.size) {
    return new Response(null, { status: 416, headers: { ...headers, "content-range": `bytes */${blob.size}` } });
  }
  const body = c.req.method === "HEAD" ? null : pulled(await readBlob(services, blob.id, range));
  return new Response(body, {
    status: range ? 206 : 200,
    headers: {
      ...headers,
      "content-length": String(range ? range.end - range.start + 1 : blob.size),
      ...(range && { "content-range": `bytes ${range.start}-${range.end}/${blob.size}` }),
    },
  });
}

/** Answers with a file that is made as it is sent. */
export function attachment(c: HttpContext, file: { bytes: Readable; name: string; mimeType: string }): Response {
  const type = file.mimeType.startsWith("text/") ? `${file.mimeType}; charset=utf-8` : file.mimeType;
  const headers = { ...safeHeaders(file.mimeType, file.name, true), "content-type": type, "cache-control": "no-store" };
  if (c.req.method === "HEAD") file.bytes.destroy();
  return new Response(c.req.method === "HEAD" ? null : pulled(file.bytes), { headers });
}
