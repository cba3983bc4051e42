import { createReadStream, createWriteStream, openAsBlob, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { finished, pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { DatabaseSync } from "@photostructure/sqlite";
import { parse } from "csv-parse";
import {
  alternate,
  connect,
  median,
  newData,
  percentile,
  type Scenario,
  scratchFolder,
  TEXT,
  timed,
  timings,
} from "../support/index.ts";

const [SMALL, LARGE] = [100_000, 1_000_000];
const COLUMNS = ["code", "customer", "city", "amount", "quantity", "ordered", "paid", "note"];
const CITIES = ["Zürich", "Oslo", '"Washington, D.C."', "São Paulo", "Kraków"];

/** About 105 bytes a row, so the large file is also near the largest upload. */
async function csvOf(rows: number): Promise<string> {
  const path = join(scratchFolder(), "orders.csv");
  const line = (n: number) =>
    `${String(n).padStart(8, "0")},Customer ${(n * 7919) % 50_000},${CITIES[n % 5]},${((n * 37) % 100_000) / 100},${n % 500},2026-0${1 + (n % 9)}-${10 + (n % 18)},${n % 3 === 0},Leave at the back door and ring twice ${n % 977}\n`;
  function* chunks() {
    yield `${COLUMNS}\n`;
    for (let start = 0; start < rows; start += 1000)
      yield Array.from({ length: 1000 }, (_, at) => line(start + at)).join("");
  }
  await pipeline(chunks(), createWriteStream(path));
  return path;
}

/** The floor: the same parser and driver, one durable transaction, and every value as text. */
async function insertDirectly(path: string): Promise<void> {
  const database = new DatabaseSync(join(scratchFolder(), "floor.db"));
  database.exec(`pragma journal_mode = wal; pragma synchronous = full; create table orders (${COLUMNS}); begin`);
  const insert = database.prepare(`insert into orders values (${COLUMNS.map(() => "?")})`);
  await finished(
    createReadStream(path)
      .pipe(parse({ from_line: 2 }))
      .on("data", (record) => insert.run(...record)),
  );
  database.exec("commit");
  database.close();
}

export default (async (report) => {
  const data = newData();
  await data.register(["reader"]);
  const { token } = await data.prepare(async (app) =>
    (await app.commandLine())("register_agent", { name: "writer", toolsets: ["bus", "workspace"] }),
  );
  const server = await data.serve();
  const client = connect(server.url, token);
  const headers = { authorization: `Bearer ${token}` };
  const [small, large] = [await csvOf(SMALL), await csvOf(LARGE)];

  async function importFile(path: string, name: string, rows: number) {
    const body = new FormData();
    body.set("file", await openAsBlob(path), name);
    const answer = await (await fetch(`${server.url}/api/tables/import`, { method: "POST", headers, body })).text();
    if (JSON.parse(answer).row_count !== rows) throw new Error(answer);
  }
  /** Linux only: the kernel's own record of the peak, which no sampling can miss. */
  async function peakMb(work: () => Promise<unknown>) {
    writeFileSync(`/proc/${server.pid}/clear_refs`, "5");
    await work();
    return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))?.[1]) / 1024;
  }

  let round = 0;
  const times = await alternate(3, {
    floor: () => timed(() => insertDirectly(small)),
    ours: () => timed(() => importFile(small, `small ${round++}`, SMALL)),
  });
  report("Importing 100,000 rows", median(times.ours), { unit: "ms" });
  report("The same, against parsing and inserting them directly", median(times.ours) / median(times.floor), {
    atMost: 3,
  });

  const send = () => client.tool("send_message", { to: "reader", text: TEXT });
  await timings(300, send);
  const sends: number[] = [];
  let largeMs = 0;
  async function importWhileSending() {
    const importing = timed(() => importFile(large, "large", LARGE));
    // Twenty a second, so that the sender's own work is no great part of what is timed.
    while (!(await Promise.race([importing, sleep(50)]))) sends.push(await timed(send));
    largeMs = await importing;
  }
  report("Peak memory while importing 1,000,000 rows", await peakMb(importWhileSending), { unit: "MB", atMost: 400 });
  report("That import, against one of 100,000 rows", largeMs / median(times.ours), { atMost: 12 });
  report("Median send meanwhile", median(sends), { unit: "ms" });
  report("99th percentile of a send meanwhile", percentile(sends, 0.99), { unit: "ms" });

  await server.untilIdle();
  const rowsOf = (name: string, query = "") =>
    client.get(`/api/tables/${encodeURIComponent(name)}/rows?limit=100${query}`);
  const pages = await alternate(100, {
    small: () => timed(() => rowsOf("small 0")),
    large: () => timed(() => rowsOf("large")),
  });
  report("The grid's first page, at 1,000,000 rows against 100,000", median(pages.large) / median(pages.small), {
    atMost: 1.5,
  });
  const sorted = `&sort=${encodeURIComponent('[{"column":"customer"}]')}`;
  report("A sorted page of 1,000,000 rows", median(await timings(3, () => rowsOf("large", sorted))), { unit: "ms" });

  const workbook = join(scratchFolder(), "large.xlsx");
  async function throughWorkbook() {
    const { body } = await fetch(`${server.url}/api/tables/large/export?format=xlsx`, { headers });
    report("Exporting 1,000,000 rows as XLSX", await timed(() => pipeline(body ?? [], createWriteStream(workbook))), {
      unit: "ms",
    });
    report("Importing that workbook", await timed(() => importFile(workbook, "workbook", LARGE)), { unit: "ms" });
  }
  report("Peak memory of both", await peakMb(throughWorkbook), { unit: "MB", atMost: 400 });
}) satisfies Scenario;
