import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { ZipFile } from "yazl";
import { findProgram, scratchFolder, startWorkspace, suiteNeeding } from "#test";

const COLUMNS = Object.entries({
  "=code": "text",
  note: "longtext",
  amount: "number",
  count: "integer",
  paid: "boolean",
  due: "date",
  seen: "datetime",
  tags: "json",
}).map(([name, type]) => ({ name, type }));
const ROWS = [
  ["00731", "=1+1", -1234.5, 4_006_381_333_931, true, "2026-03-04", "2026-07-01T10:30:00.000Z", ["a"]],
  ["'@home", 'a;=2+2\n"<b> & _x0041_" 🦭', 0.125, -7, false, "1899-12-31", "2026-01-01T23:00:00.000Z", { b: 1 }],
].map((values, at) => ({
  _id: at + 1,
  ...Object.fromEntries(COLUMNS.map(({ name }, index) => [name, values[index]])),
}));

async function withTable() {
  const bus = await startWorkspace();
  await bus.owner.call("set_time_zone", { time_zone: "Europe/Berlin" });
  const { id } = await bus.codex.call("create_table", { name: "Bills: 2026/Q1", columns: COLUMNS });
  await bus.codex.call("add_table_row", { id, rows: ROWS });
  const download = (format, client = bus.codex) => client.send("GET", `/api/tables/${id}/export?format=${format}`);
  return {
    ...bus,
    download,
    exported: async (format) => Buffer.from(await (await download(format)).arrayBuffer()),
    preview: (content, fields) => bus.codex.upload("/tables/import/preview", "file", content, fields),
  };
}

test("an export imports to the same table, and none of its text would run as a formula", async () => {
  const { exported, preview, download, claude } = await withTable();
  for (const format of ["csv", "xlsx"]) {
    expect(await preview(await exported(format)), format).toMatchObject({ columns: COLUMNS, rows: ROWS, notes: [] });
  }
  expect(String(await exported("csv"))).toMatch(/^\uFEFF'=code,.*\r\n00731,'=1\+1,-1234\.5,.*\r\n''@home,"a;=2\+2\n/);
  expect((await download("xlsx")).headers.get("content-disposition")).toMatch(/^attachment; filename="Bills.*\.xlsx"/);
  expect((await download("pdf")).status).toBe(400);
  expect((await download("csv", claude)).status).toBe(404);
});

test("a workbook keeps all 16 digits of a whole number, as text", async () => {
  const { codex, exported, preview } = await withTable();
  await codex.call("update_table_row", {
    id: "Bills: 2026/Q1",
    row_ids: [1],
    values: { count: 4_111_111_111_111_111 },
  });
  expect((await preview(await exported("xlsx"))).rows[0].count).toBe("4111111111111111");
});

test("a workbook's hidden sheets, 1904 dates, formats, formulas and rich text are understood", async () => {
  const link = (Id, type, Target) => `<Relationship Id="${Id}" Type="http://x/${type}" Target="${Target}"/>`;
  const names = ["name", "zip", "day", "time", "sum"].map(
    (name) => `<x:c t="inlineStr"><x:is><x:t>${name}</x:t></x:is></x:c>`,
  );
  const zip = new ZipFile();
  for (const [path, xml] of Object.entries({
    "xl/workbook.xml":
      '<workbook><workbookPr date1904="1"/><sheet name="Old" state="hidden" r:id="a"/><sheet name="New" r:id="b"/></workbook>',
    "xl/_rels/workbook.xml.rels": `<r>${link("a", "worksheet", "a.xml")}${link("b", "worksheet", "/xl/b.xml")}${link("s", "sharedStrings", "s.xml")}${link("f", "styles", "f.xml")}</r>`,
    "xl/s.xml": "<sst><si><r><t>東</t></r><r><t>京</t></r><rPh><t>とうきょう</t></rPh></si></sst>",
    "xl/f.xml":
      '<s><numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts><cellXfs><xf/><xf numFmtId="164"/><xf numFmtId="14"/><xf numFmtId="20"/></cellXfs></s>',
    "xl/a.xml": '<w><row><c t="str"><v>old</v></c><c t="str"><v>data</v></c></row></w>',
    "xl/b.xml": `<x:w><x:row r="3">${names.join("")}</x:row><x:row><x:c t="s"><x:v>0</x:v></x:c><x:c s="1"><x:v>731</x:v></x:c><x:c s="2"><x:v>366</x:v></x:c><x:c s="3"><x:v>0.75</x:v></x:c><x:c r="E4"><x:f>1+2</x:f><x:v>3</x:v></x:c></x:row></x:w>`,
  })) {
    zip.addBuffer(Buffer.from(xml), path);
  }
  zip.end();
  const [workbook, { preview }] = [await buffer(zip.outputStream), await withTable()];

  expect(await preview(workbook)).toMatchObject({
    sheet: "New",
    header_row: 3,
    rows: [{ name: "東京", zip: "00731", day: "1905-01-01", time: "18:00:00", sum: 3 }],
  });
  expect((await preview(workbook, { sheet: "old" })).columns).toMatchObject([{ name: "old" }, { name: "data" }]);
  expect((await preview(workbook, { sheet: "Newer" })).detail).toContain('"Old", "New"');
});

suiteNeeding("LibreOffice Calc", findProgram("localc"), "LibreOffice", () => {
  test("opens both exports without running their text, and what it saves imports", { timeout: 120_000 }, async () => {
    const { exported, preview } = await withTable();
    const folder = scratchFolder();
    writeFileSync(join(folder, "book.xlsx"), await exported("xlsx"));
    writeFileSync(join(folder, "text.csv"), await exported("csv"));
    const options = [
      "--headless",
      `-env:UserInstallation=file://${folder}/profile`,
      "--convert-to",
      "xlsx",
      "--outdir",
      "saved",
    ];
    await promisify(execFile)("soffice", [...options, "book.xlsx", "text.csv"], { cwd: folder });

    expect(await preview(readFileSync(join(folder, "saved/book.xlsx")))).toMatchObject({
      columns: COLUMNS,
      rows: ROWS,
    });
    expect((await preview(readFileSync(join(folder, "saved/text.xlsx")))).rows[0]).toMatchObject({
      note: "'=1+1",
      amount: -1234.5,
    });
  });
});
