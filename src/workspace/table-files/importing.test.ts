import { expect, test } from "vitest";
import { HOUR } from "#kernel";
import { clientFor, filesOnDisk, spawnServer, startWorkspace, storesOf, until } from "#test";

const CLEAN = `code,name,amount,when,active,count
00731,Zürich €,1234.5,2026-03-14,true,1200
00045,"Oslo, N",7.25,2026-04-03,false,15
10002,Köln,-88.75,2026-12-25,true,7
`;
const COLUMNS = Object.entries({
  code: "text",
  name: "text",
  amount: "number",
  when: "date",
  active: "boolean",
  count: "integer",
}).map(([name, type]) => ({ name, type }));
const ROWS = [
  { _id: 1, code: "00731", name: "Zürich €", amount: 1234.5, when: "2026-03-14", active: true, count: 1200 },
  { _id: 2, code: "00045", name: "Oslo, N", amount: 7.25, when: "2026-04-03", active: false, count: 15 },
  { _id: 3, code: "10002", name: "Köln", amount: -88.75, when: "2026-12-25", active: true, count: 7 },
];
const [HEADER, FIRST, ...LATER] = CLEAN.trim().split("\n");
const windows1252 = (text) => Buffer.from(text.replace("€", "\x80"), "latin1");

/** Each has several of the ways in which people save a file. */
const SAVED = {
  "by Excel in Germany": [
    `\uFEFFDepots 2026;;;;;\r\n;;;;;\r\ncode;name;amount;when;active;count\r\n00731;Zürich €;1.234,5;14.03.2026;TRUE;1.200\r\n;;;;;\r\n00045;Oslo, N;7,25;03.04.2026;FALSE;15\r\n10002;Köln;88,75-;25.12.2026;TRUE;7\r\nSumme;;1.153;;;1.222\r\n`,
  ],
  "as Unicode text, with tabs": [
    Buffer.from(
      `\uFEFFcode\tname\tamount\twhen\tactive\tcount\r00731\tZürich €\t1,234.50\t3/14/2026\tyes\t1,200\r00045\tOslo, N\t7.25\t4/3/2026\tno\t15\r10002\tKöln\t(88.75)\t12/25/2026\tyes\t7`,
      "utf16le",
    ),
  ],
  "as a paged report": [
    `Exported by:,ops\nRows,3\n\n${HEADER},\n${FIRST},\n\n${HEADER},\n${LATER.join(",\n")},\n\nPage 2 of 2\n`,
  ],
  "by hand on a Mac": [
    `sep=,\n${CLEAN.normalize("NFD")
      .replace(/,(?! )/g, ", ")
      .replace("2026-03-14", "14 Mar 2026")
      .replace("2026-04-03", '"April 3, 2026"')
      .replace("00731", '="00731"')}`,
  ],
  "in Windows-1252": [windows1252(CLEAN), { encoding: "windows-1252" }],
};

const largeFile = (rows) => `n,text\n${Array.from({ length: rows }, (_, n) => `${n},row ${n}\n`).join("")}`;

/** Quick to read, but its 200 columns take over a thousand writes, so a test can act while they are under way. */
const SLOW_TO_STORE = largeFile(50_000).replace("text", Array.from({ length: 199 }, (_, at) => `c${at}`).join());

async function start() {
  const bus = await startWorkspace();
  const send = (content, fields) => bus.codex.upload("/tables/import", "depots.csv", content, fields);
  const rowsOf = async ({ id }) => (await bus.codex.over("rest").call("query_table", { id })).rows;
  return {
    ...bus,
    send,
    rowsOf,
    preview: (content_text, input) => bus.codex.call("preview_table_import", { content_text, ...input }),
  };
}

test("a file imports to the same rows however it was saved", async () => {
  const { send, rowsOf } = await start();
  expect(await send(CLEAN)).toMatchObject({ status: 201, name: "depots", columns: COLUMNS, row_count: 3, notes: [] });
  for (const [way, file] of Object.entries(SAVED)) {
    const made = await send(...file);
    expect(made, way).toMatchObject({ status: 201, columns: COLUMNS });
    expect(await rowsOf(made), way).toEqual(ROWS);
  }
});

test("what would be spoilt as a number stays text, and the notes say what was done", async () => {
  const { preview } = await start();
  const found = await preview(`id,phone,version,size,price,price,,_id,seen,tags
9007199254740993,+41441234567,1.2.10,12,n/a,1,a,1,2026-01-31 2:30 PM,"[1,2]"
12,+41441234568,1.2.11,about 9,2.5,2,b,2,2026-02-01T10:00+02:00,{}
Total,,,,2.5,3
`);
  expect(found.rows).toEqual([
    {
      _id: 1,
      id: "9007199254740993",
      phone: "+41441234567",
      version: "1.2.10",
      size: "12",
      price: null,
      "price 2": 1,
      "Column 7": "a",
      "_id 2": 1,
      seen: "2026-01-31T14:30:00.000Z",
      tags: [1, 2],
    },
    expect.objectContaining({ id: "12", price: 2.5, seen: "2026-02-01T08:00:00.000Z" }),
  ]);
  expect(found.notes.join("\n")).toMatch(
    /Row 4 \("Total"\) was left out.*"price 2".*"size" is text, because row 3 holds "about 9".*"n\/a" \(row 2\)/s,
  );
  const narrow = await preview("Generated,2026-01-01\n\ncountry,staff\nNO,1\nNA,2\n");
  expect(narrow.rows).toMatchObject([{ country: "NO" }, { country: "NA", staff: 2 }]);
  expect((await preview("price\n1,5\n2,25\n")).rows).toMatchObject([{ price: 1.5 }, { price: 2.25 }]);
  expect((await preview("1,a\n2,b\nTotal,3\n", { header_row: 0, last_row: 3 })).row_count).toBe(3);
  expect((await preview("due,fee\n46095,$5\n", { types: { due: "date", fee: "number" } })).rows).toMatchObject([
    { due: "2026-03-14", fee: 5 },
  ]);
});

test("ids of 16 digits stay text, a header may have a gap, and dates that lost their format get a note", async () => {
  const { preview } = await start();
  expect((await preview("card,cents\n4111111111111111,411111111111111\n")).rows).toMatchObject([
    { card: "4111111111111111", cents: 411_111_111_111_111 },
  ]);
  expect(await preview("name,,city\nAda,x,Rome\nBo,y,Oslo\nCy,3,Bern\n")).toMatchObject({
    header_row: 1,
    row_count: 3,
  });
  expect((await preview("item,shipped\nink,46095\n")).notes).toEqual([expect.stringContaining("numbers for dates")]);
});

test("an ambiguous file is refused until the caller chooses, unless another column settles it", async () => {
  const { send, rowsOf, preview } = await start();
  const file = "due;weight\n03/04/2026;1.250\n";
  expect(await send(file)).toMatchObject({
    status: 400,
    detail:
      'Row 2, column "weight": "1.250" could be 1.25 or 1250. Give decimal: point or comma. Row 2, column "due": "03/04/2026" could be 2026-04-03 or 2026-03-04. Give date_order: day_first or month_first.',
  });
  expect((await preview(file, { decimal: "comma" })).questions).toMatchObject([{ option: "date_order" }]);
  expect(await rowsOf(await send(file, { decimal: "comma", date_order: "month_first" }))).toMatchObject([
    { due: "2026-03-04", weight: 1250 },
  ]);
  expect((await preview("due;paid;weight;fee\n03/04/2026;30/04/2026;1.250;0,5\n")).rows).toMatchObject([
    { due: "2026-04-03", weight: 1250 },
  ]);
});

test("a failed import names the cause, with its row and column, and leaves nothing", async () => {
  const bus = await start();
  for (const [content, cause, fields] of [
    [
      `${largeFile(10_000)}many,last\n`,
      'Row 10002, column "n": "many" is not a whole number',
      { types: '{"n": "integer"}' },
    ],
    ["name,city\nAda,Rome\nLovelace, Ada,Rome\nBo,Oslo\n", 'Row 3, column 3: "Rome" has no header'],
    ['name,city\nAda,Rome\nBo,"Oslo\nCy,Bern\n', "Row 3, column 2: a quote is never closed"],
    [`a,b\n1,${"x".repeat(40_000)}\n`, 'Row 2, column "b": a cell holds at most'],
    [Array(201).fill("a").join(), "at most 200"],
    [windows1252(CLEAN), "is not UTF-8 text"],
    ["PK\x03\x04 and no more", "damaged"],
    ["\n \n", "is empty"],
  ]) {
    expect((await bus.send(content, fields)).detail).toContain(cause);
  }
  expect((await bus.codex.call("list_tables")).tables).toEqual([]);
  expect(await storesOf(bus)).toEqual([]);
});

test("a person's preview keeps the upload for them alone, and an agent imports a stored file", async () => {
  const { owner, codex, rowsOf } = await start();
  const { upload_id } = await owner.upload("/tables/import/preview", "Depots.csv", CLEAN);
  expect(await codex.outcome("import_table", { upload_id })).toBe("not_found");
  expect(await owner.call("import_table", { upload_id })).toMatchObject({ name: "Depots", row_count: 3 });

  const hidden = await owner.upload("/files", "hidden.csv", CLEAN);
  expect(await codex.outcome("import_table", { file_id: hidden.id })).toBe("not_found");
  await codex.upload("/files", "ours.csv", CLEAN);
  expect(await rowsOf(await codex.call("import_table", { file_id: "ours.csv" }))).toEqual(ROWS);
});

test("an import ends when its caller hangs up, and leaves nothing", async () => {
  const bus = await startWorkspace();
  const caller = new AbortController();
  const body = new FormData();
  body.set("file", new File([SLOW_TO_STORE], "large.csv"));
  const headers = { authorization: `Bearer ${bus.codex.token}` };
  const importing = fetch(`${bus.url}/api/tables/import`, { method: "POST", headers, body, signal: caller.signal });
  await until(async () => (await storesOf(bus)).length > 0);
  caller.abort();
  await expect(importing).rejects.toThrow();
  await until(async () => (await storesOf(bus)).length === 0 && filesOnDisk(bus).length === 0);
  expect((await bus.codex.call("list_tables")).tables).toEqual([]);
});

test("sends go on during an import, and a server that is killed in one leaves no table", async () => {
  const bus = await startWorkspace();
  const server = await spawnServer({ env: { ...bus.env, PORT: "0" } });
  const codex = clientFor({ app: bus.app, url: server.url }, bus.codex);
  const importing = codex.upload("/tables/import", "large.csv", SLOW_TO_STORE).catch(() => "cut off");
  await until(async () => (await storesOf(bus)).length > 0);
  await codex.call("send_message", { to: "claude", text: "still here" });
  server.child.kill("SIGKILL");

  expect(await importing).toBe("cut off");
  expect((await bus.codex.call("list_tables")).tables).toEqual([]);
  const kept = await bus.codex.upload("/tables/import", "small.csv", CLEAN);
  await bus.advance(HOUR);
  expect(await storesOf(bus)).toHaveLength(1);
  expect((await bus.codex.call("query_table", { id: kept.id })).rows).toEqual(ROWS);
});
