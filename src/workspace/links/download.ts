import { STATUS_CODES } from "node:http";
import { promisify } from "node:util";
import { brotliDecompress, constants, unzip } from "node:zlib";
import { messageOf, preview, SECOND, VERSION } from "#kernel";
import { type GuardedFetch, type GuardedResponse, RefusedUrl, Unreachable } from "#runtime";

const TIMEOUT_MS = 10 * SECOND;
const MAX_REDIRECTS = 8;
const MAX_UNPACKED_BYTES = 16 << 20;
const HEADERS = {
  // Many sites refuse a client without a name, or with one that does not start like a browser's.
  "user-agent": `Mozilla/5.0 (compatible; agent-bus/${VERSION}; link preview bot)`,
  "accept-language": "en, *;q=0.5",
  "accept-encoding": "identity",
};

/** Its message is for a member to read. */
export class DownloadFailure extends Error {
  /** Trying again may help. */
  readonly isPassing: boolean;

  constructor(reason: string, isPassing = false) {
    super(reason);
    this.isPassing = isPassing;
  }
}

interface Wanted {
  accept: string;
  maxBytes: number;
  /** The start of a longer body will do. */
  truncate?: boolean;
  signal?: AbortSignal | undefined;
}

/** Follows redirects itself: each hop needs the headers, and a page's relative links need the last URL. */
export async function download(fetch: GuardedFetch, start: string, { accept, ...limits }: Wanted) {
  const endsAt = performance.now() + TIMEOUT_MS;
  for (let url = start, hop = 0; hop <= MAX_REDIRECTS; hop++) {
    const request = { ...limits, headers: { ...HEADERS, accept }, timeoutMs: endsAt - performance.now() };
    const response = await fetch(url, request).catch(explain);
    const { status, headers } = response;
    const location = status >= 300 && status < 400 && headers.get("location");
    if (location) {
      url = URL.parse(location, url)?.href ?? location;
    } else if (status >= 300) {
      const answer = `${status} ${STATUS_CODES[status] ?? ""}`.trim();
      throw new DownloadFailure(`The site answered ${answer}.`, status >= 500 || status === 429);
    } else {
      return { url, contentType: headers.get("content-type") ?? "", body: await unpacked(response) };
    }
  }
  throw new DownloadFailure(`The site redirects more than ${MAX_REDIRECTS} times.`);
}

function explain(error: unknown): never {
  if (error instanceof RefusedUrl) throw new DownloadFailure(error.message);
  const cause = error instanceof Unreachable ? error.cause : error;
  if (cause instanceof DOMException && cause.name === "TimeoutError")
    throw new DownloadFailure(`The site gave no answer within ${TIMEOUT_MS / SECOND} s.`, true);
  const failure = error instanceof Unreachable ? "The site cannot be reached" : "The download failed";
  throw new DownloadFailure(`${failure}: ${preview(messageOf(error))}`, true);
}

/** Some servers compress whatever they are asked for. Flushing gives what there is of a body that was cut off. */
async function unpacked({ headers, body }: GuardedResponse): Promise<Buffer> {
  const encoding = headers.get("content-encoding")?.toLowerCase() ?? "";
  if (!/^(br|deflate|(x-)?gzip)$/.test(encoding)) return body;
  const [unpack, finishFlush] =
    encoding === "br"
      ? [promisify(brotliDecompress), constants.BROTLI_OPERATION_FLUSH]
      : [promisify(unzip), constants.Z_SYNC_FLUSH];
  return unpack(body, { finishFlush, maxOutputLength: MAX_UNPACKED_BYTES }).catch(() => {
    throw new DownloadFailure("The site's compressed answer is damaged or too large.");
  });
}
