import { randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { Readable } from "node:stream";
import { request } from "undici";
import { makePdf } from "../../test/support/pdf.ts";
import { connect, median, newData, percentile, type Scenario, TEXT, timed, timings } from "../support/index.ts";

const UPLOAD_MB = 100;
const [PAGES, LINES, WORDS] = [500, 50, 12];

async function upload(url: string, key: string, name: string, chunks: Buffer[]) {
  const head = `--edge\r\nContent-Disposition: form-data; name="file"; filename="${name}"\r\n\r\n`;
  const { statusCode, body } = await request(`${url}/api/files`, {
    method: "POST",
    headers: { authorization: `Bearer ${key}`, "content-type": "multipart/form-data; boundary=edge" },
    body: Readable.from([Buffer.from(head), ...chunks, Buffer.from("\r\n--edge--\r\n")]),
  });
  if (statusCode !== 201) throw new Error(await body.text());
  return (await body.json()) as { id: string; url: string };
}

/** Full pages of made-up words, of which a few are common and most are rare. */
function book(): Buffer {
  const word = () =>
    (1e6 + Math.floor(20_000 ** Math.random()))
      .toString(36)
      .replace(/\d/g, (digit) => `a${"bcdfghjklm"[Number(digit)]}`);
  const line = () => `${Array.from({ length: WORDS }, word).join(" ")}.`;
  return makePdf([
    ...Array.from({ length: PAGES - 1 }, () => Array.from({ length: LINES }, line).join("\n")),
    "walrus",
  ]);
}

export default (async (report) => {
  const data = newData();
  await data.register(["reader"]);
  const { token } = await data.prepare(async (app) =>
    (await app.commandLine())("register_agent", { name: "writer", toolsets: ["bus", "workspace"] }),
  );
  const server = await data.serve();
  const client = connect(server.url, token);

  /** Linux only: the kernel's own record of the peak, which no sampling can miss. */
  async function addedMb(work: () => Promise<unknown>) {
    writeFileSync(`/proc/${server.pid}/clear_refs`, "5");
    const before = server.memoryMb();
    await work();
    return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))?.[1]) / 1024 - before;
  }
  let link = "";
  const uploading = await addedMb(async () => {
    link = (await upload(server.url, token, "large.zip", Array(UPLOAD_MB).fill(randomBytes(1 << 20)))).url;
  });
  report(`Memory added by a ${UPLOAD_MB} MB upload`, uploading, { unit: "MB", atMost: 50 });
  const downloading = await addedMb(async () => (await request(link)).body.forEach(() => {}));
  report("Memory added by its download", downloading, { unit: "MB", atMost: 50 });

  const send = () => client.tool("send_message", { to: "reader", text: TEXT });
  await timings(1000, send);
  await server.untilIdle();
  const quiet = await timings(1000, send);

  const pdf = book();
  const busy: number[] = [];
  const indexingMs = await timed(async () => {
    const { id } = await upload(server.url, token, "book.pdf", [pdf]);
    const isFound = async () => (await watcher.tool("search_documents", { query: "walrus", id })).passages.length > 0;
    const watcher = connect(server.url, token);
    while ((await watcher.tool("list_files", { limit: 1 })).files[0].text_status === "reading")
      busy.push(...(await timings(50, send)));
    // The search returns once the index holds the last page.
    let isIndexed = false;
    const finding = (async () => {
      while (!isIndexed) isIndexed = await isFound();
    })();
    while (!isIndexed) busy.push(await timed(send));
    await finding;
  });
  report(`From the upload of a ${PAGES}-page PDF until its last page is found`, indexingMs, { unit: "ms" });
  report("Median send meanwhile, against a quiet server", median(busy) / median(quiet), { atMost: 2 });
  report("99th percentile of a send meanwhile", percentile(busy, 0.99), { unit: "ms" });
}) satisfies Scenario;
