// A workbook of one sheet, written as it is sent. Text is written as text, which no spreadsheet runs.
import { Readable } from "node:stream";
import { ZipFile } from "yazl";
import type { StoredRow, StoredValue } from "#storage";
import { type ColumnType, isDated, offsetsIn } from "#workspace/cells";
import type { Column } from "#workspace/tables";

const DAY = 86_400_000;
const EPOCH = Date.UTC(1899, 11, 30);
/** That of 1900-03-01. Spreadsheets disagree about earlier days, so those are written as text. */
const FIRST_SERIAL = 61;
/** A spreadsheet keeps 15 digits, so longer whole numbers are written as text. */
const FIRST_ROUNDED = 1e15;
const MAX_SHEET_NAME_CHARS = 31;
/** Places in `cellXfs`. */
const STYLE = { header: 1, date: 2, datetime: 3, integer: 4 };
const WIDTHS: Partial<Record<ColumnType, number>> = { text: 22, longtext: 48, datetime: 20, json: 32 };

const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATED = `${SCHEMAS}/officeDocument/2006/relationships`;

const links = (targets: Record<string, string>) =>
  `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${Object.entries(targets)
    .map(([type, target]) => `<Relationship Id="${type}" Type="${RELATED}/${type}" Target="${target}"/>`)
    .join("")}</Relationships>`;

const typed = (part: string, type: string) =>
  `<Override PartName="/xl/${part}.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`;

const FIXED_PARTS = {
  "[Content_Types].xml": `<Types xmlns="${SCHEMAS}/package/2006/content-types">
    <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
    <Default Extension="xml" ContentType="application/xml"/>
    ${typed("workbook", "sheet.main")}${typed("worksheets/sheet1", "worksheet")}${typed("styles", "styles")}</Types>`,
  "_rels/.rels": links({ officeDocument: "xl/workbook.xml" }),
  "xl/_rels/workbook.xml.rels": links({ worksheet: "worksheets/sheet1.xml", styles: "styles.xml" }),
  "xl/styles.xml": `<styleSheet ${MAIN}>
    <numFmts count="2"><numFmt numFmtId="164" formatCode="yyyy-mm-dd"/><numFmt numFmtId="165" formatCode="yyyy-mm-dd hh:mm:ss"/></numFmts>
    <fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
    <fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
    <borders count="1"><border/></borders>
    <cellStyleXfs count="1"><xf/></cellStyleXfs>
    <cellXfs count="5"><xf numFmtId="0"/><xf numFmtId="0" fontId="1" applyFont="1"/>
    ${[164, 165, 1].map((id) => `<xf numFmtId="${id}" applyNumberFormat="1"/>`).join("")}</cellXfs></styleSheet>`,
};

const forXml = (text: string) => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** A workbook spells what XML cannot hold as `_x000D_`, and so must also spell text that looks like that. */
const forCell = (text: string) =>
  forXml(text).replace(
    /_(?=x[0-9a-f]{4}_)|[^\t\n -\uFFFD]/gi,
    (sign) => `_x${sign.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`,
  );

const lettersOf = (index: number): string =>
  (index >= 26 ? lettersOf(Math.floor(index / 26) - 1) : "") + String.fromCharCode(65 + (index % 26));

const textCell = (at: string, text: string, style = 0) =>
  `<c r="${at}" s="${style}" t="inlineStr"><is><t xml:space="preserve">${forCell(text)}</t></is></c>`;

function cellWriter({ type }: Column, timeZone: string): (at: string, value: NonNullable<StoredValue>) => string {
  if (type === "boolean") return (at, value) => `<c r="${at}" t="b"><v>${value}</v></c>`;
  if (type === "number") return (at, value) => `<c r="${at}"><v>${value}</v></c>`;
  if (type === "integer") {
    return (at, value) =>
      Math.abs(Number(value)) >= FIRST_ROUNDED
        ? textCell(at, String(value))
        : `<c r="${at}" s="${STYLE.integer}"><v>${value}</v></c>`;
  }
  if (!isDated(type)) return (at, value) => textCell(at, String(value));
  const offsets = offsetsIn(type === "date" ? "UTC" : timeZone);
  return (at, value) => {
    const instant = Date.parse(String(value));
    const serial = (instant + offsets.at(instant) - EPOCH) / DAY;
    return serial < FIRST_SERIAL ? textCell(at, String(value)) : `<c r="${at}" s="${STYLE[type]}"><v>${serial}</v></c>`;
  };
}

async function* sheetXml(columns: readonly Column[], pages: AsyncIterable<StoredRow[]>, timeZone: string) {
  const widths = columns.map(
    ({ type }, at) => `<col min="${at + 1}" max="${at + 1}" width="${WIDTHS[type] ?? 14}" customWidth="1"/>`,
  );
  const header = columns.map(({ name }, at) => textCell(`${lettersOf(at)}1`, name, STYLE.header));
  yield `${DECLARATION}<worksheet ${MAIN}>
    <sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>
    <cols>${widths.join("")}</cols><sheetData><row r="1">${header.join("")}</row>`;

  const writers = columns.map((column, at) => ({
    key: column.key,
    letters: lettersOf(at),
    write: cellWriter(column, timeZone),
  }));
  let number = 1;
  for await (const page of pages) {
    const rows = page.map((row) => {
      number++;
      const cells = writers.map(({ key, letters, write }) => {
        const value = row[key] ?? null;
        return value === null ? "" : write(letters + number, value);
      });
      return `<row r="${number}">${cells.join("")}</row>`;
    });
    yield rows.join("");
  }
  yield "</sheetData></worksheet>";
}

export function writeXlsx(
  title: string,
  columns: readonly Column[],
  pages: AsyncIterable<StoredRow[]>,
  timeZone: string,
): Readable {
  const name =
    title
      .replace(/[\p{Cc}\p{Cn}\\/?*[\]:']/gu, " ")
      .slice(0, MAX_SHEET_NAME_CHARS)
      .toWellFormed()
      .trim() || "Table";
  const workbook = `<workbook ${MAIN} xmlns:r="${RELATED}"><sheets><sheet name="${forXml(name)}" sheetId="1" r:id="worksheet"/></sheets></workbook>`;
  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  for (const [path, xml] of Object.entries({ ...FIXED_PARTS, "xl/workbook.xml": workbook })) {
    zip.addBuffer(Buffer.from(DECLARATION + xml), path);
  }
  const sheet = Readable.from(sheetXml(columns, pages, timeZone), { objectMode: false });
  sheet.on("error", (error) => output.destroy(error));
  output.on("close", () => sheet.destroy());
  zip.addReadStream(sheet, "xl/worksheets/sheet1.xml");
  zip.end();
  return output;
}
