import { Worker } from "node:worker_threads";
import { builtPath, MINUTE, wellFormed } from "#kernel";
import { type Reading, unreadable } from "#workspace/files";
import type { PdfNews } from "./pdf-worker.ts";

export const LIMITS = { ms: 2 * MINUTE, memoryMb: 512, chars: 10_000_000 };

const CAUSES = {
  encrypted: "It is protected by a password. Upload a copy without one.",
  damaged: "It is damaged, or is not a PDF.",
  slow: "It takes too long to read.",
  large: "It needs too much memory to read.",
  long: "It holds too much text.",
};
type Cause = keyof typeof CAUSES;

interface Extracted {
  pages: string[];
  pageCount?: number;
  stoppedBy?: Cause;
}

/** Rejects only for a fault of the server's, or when it stops. `bytes` passes to the thread. */
async function extract(bytes: Uint8Array<ArrayBuffer>, signal: AbortSignal, limits: typeof LIMITS) {
  signal.throwIfAborted();
  const worker = new Worker(builtPath("pdf-worker.js"), {
    workerData: bytes,
    transferList: [bytes.buffer],
    resourceLimits: { maxOldGenerationSizeMb: limits.memoryMb },
    // The reader needs none of the server's secrets or flags.
    env: {},
    execArgv: [],
  });
  const result: Extracted = { pages: [] };
  const [endsAt, mostMemory] = [performance.now() + limits.ms, process.memoryUsage.rss() + limits.memoryMb * 2 ** 20];
  let watch: NodeJS.Timeout | undefined;
  let chars = 0;

  const stoppedBy = await new Promise<Cause | undefined>((stop, fail) => {
    // A thread's limit covers only its heap, and a compressed stream is inflated outside that.
    watch = setInterval(() => {
      if (signal.aborted) fail(signal.reason);
      else if (performance.now() > endsAt) stop("slow");
      else if (process.memoryUsage.rss() > mostMemory) stop("large");
    }, 50);
    worker.on("message", (news: PdfNews) => {
      if ("refusal" in news) return stop(news.refusal);
      if ("pageCount" in news) result.pageCount = news.pageCount;
      else {
        chars += news.text.length;
        if (chars > limits.chars) return stop("long");
        result.pages.push(wellFormed(news.text));
      }
      if (result.pages.length === result.pageCount) stop(undefined);
    });
    worker.on("error", (error: NodeJS.ErrnoException) =>
      error.code === "ERR_WORKER_OUT_OF_MEMORY" ? stop("large") : fail(error),
    );
    worker.on("exit", () => stop("damaged"));
  }).finally(() => {
    clearInterval(watch);
    return worker.removeAllListeners("message").terminate();
  });
  return { ...result, stoppedBy };
}

function readingOf({ pages, pageCount, stoppedBy }: Extracted): Reading {
  // A font without a map to Unicode gives only replacement characters.
  const blank = pages.filter((text) => !/[\p{L}\p{N}]/u.test(text)).length;
  if (blank === pages.length) {
    const why = stoppedBy
      ? CAUSES[stoppedBy]
      : "It has no text, as is usual for a scan. Run it through OCR, and upload it again.";
    return { ...unreadable(why), pages: pageCount };
  }
  const cut =
    stoppedBy && `Only the first ${pages.length} of its ${pageCount} pages are searchable. ${CAUSES[stoppedBy]}`;
  const gaps = blank > 0 ? `No text was found on ${blank} of its ${pageCount} pages.` : undefined;
  return { text_status: "searchable", text_note: cut ?? gaps, pages: pageCount };
}

/** The text of each page. A PDF that passes a limit keeps the pages that were read until then. */
export async function readPdf(bytes: Uint8Array<ArrayBuffer>, signal: AbortSignal, limits = LIMITS) {
  const extracted = await extract(bytes, signal, limits);
  return { reading: readingOf(extracted), pages: extracted.pages };
}
