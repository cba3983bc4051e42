// A worker thread's entry point, built as dist/pdf-worker.js. It gets a PDF's bytes, and posts its text page by page.
import { parentPort, workerData } from "node:worker_threads";
import { getDocumentProxy } from "unpdf";

export type PdfNews = { pageCount: number } | { text: string } | { refusal: "encrypted" | "damaged" };

const post = (news: PdfNews) => parentPort?.postMessage(news);

// The reader leaves promises unhandled when a page is damaged. The page's own failure is handled below.
process.on("unhandledRejection", () => {});

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;

async function textOf(pdf: Pdf, number: number): Promise<string> {
  const page = await pdf.getPage(number);
  const { items } = await page.getTextContent();
  page.cleanup();
  const text = items.map((item) => ("str" in item ? item.str + (item.hasEOL ? "\n" : "") : "")).join("");
  // A word that was broken at the end of a line is one word again.
  return text.replace(/(?<=\p{Ll})[-\u00ad\u2010]\n(?=\p{Ll})/gu, "").trim();
}

try {
  const pdf = await getDocumentProxy(workerData as Uint8Array, { verbosity: 0 });
  post({ pageCount: pdf.numPages });
  for (let number = 1; number <= pdf.numPages; number++) post({ text: await textOf(pdf, number).catch(() => "") });
} catch (error) {
  post({ refusal: (error as Error).name === "PasswordException" ? "encrypted" : "damaged" });
}
