import type { ReadOptions } from "../schema.ts";
import { readFormats } from "./formats.ts";
import { type Attributes, damaged, openPackage, type Package, type XmlReader } from "./package.ts";
import { type Cell, invalid, type Line, quoted, type Sheet, spanOf } from "./sheet.ts";

const LAST_COLUMN = 16_384;

interface Lookups {
  strings: string[];
  formats: Awaited<ReturnType<typeof readFormats>>;
}

/** A workbook spells what XML cannot hold as `_x000D_`. */
const unescaped = (text: string) =>
  text
    .replace(/_x([0-9a-f]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
    .toWellFormed()
    .trim();

/** Gathers the text of the elements that hold a value, leaving out the pronunciation that Japanese text carries. */
function gatherer() {
  const texts = { value: "", formula: "" };
  let into: keyof typeof texts | undefined;
  let isPronunciation = false;
  return {
    texts,
    open(tag: string) {
      if (tag === "c" || tag === "si") texts.value = texts.formula = "";
      if (tag === "rPh") isPronunciation = true;
      into = tag === "v" || (tag === "t" && !isPronunciation) ? "value" : tag === "f" ? "formula" : undefined;
    },
    text(text: string) {
      if (into) texts[into] += text;
    },
    close(tag: string) {
      if (tag === "rPh") isPronunciation = false;
      into = undefined;
    },
  };
}

async function readStrings(workbook: Package, part: string | undefined): Promise<string[]> {
  const strings: string[] = [];
  const gathered = gatherer();
  await workbook.read(part, {
    ...gathered,
    close(tag) {
      gathered.close(tag);
      if (tag === "si") strings.push(unescaped(gathered.texts.value));
    },
  });
  return strings;
}

function cellOf(
  { t: type = "n", s: style }: Attributes,
  { value, formula }: ReturnType<typeof gatherer>["texts"],
  lookups: Lookups,
): Cell {
  // A program that writes formulas may leave them uncomputed. As text, they are not lost without a trace.
  if (value === "") return formula && type === "n" ? `=${formula}` : "";
  if (type === "s") return lookups.strings[Number(value)] ?? "";
  if (type === "b") return value === "1" || value === "true" ? "true" : "false";
  if (type !== "n") return unescaped(value);
  const number = Number(value);
  if (!Number.isFinite(number) || (/^\d+$/.test(value) && !Number.isSafeInteger(number))) return value;
  return lookups.formats[Number(style ?? 0)]?.(number) ?? number;
}

/** 0 for `A7`, and 26 for `AA7`. */
function columnOf(address: string): number {
  let column = 0;
  for (let at = 0; address.charCodeAt(at) >= 65; at++) column = column * 26 + address.charCodeAt(at) - 64;
  if (column < 1 || column > LAST_COLUMN) throw damaged();
  return column - 1;
}

async function* linesIn(workbook: Package, part: string, lookups: Lookups): AsyncGenerator<Line[]> {
  const gathered = gatherer();
  let batch: Line[] = [];
  let line: Line = { number: 0, cells: [] };
  let [cell, column]: [Attributes, number] = [{}, -1];
  const reader: XmlReader = {
    text: gathered.text,
    open(tag, attributes) {
      gathered.open(tag);
      if (tag === "row")
        [line, column] = [{ number: Math.trunc(Number(attributes.r)) || line.number + 1, cells: [] }, -1];
      if (tag === "c") [cell, column] = [attributes, attributes.r ? columnOf(attributes.r) : column + 1];
    },
    close(tag) {
      gathered.close(tag);
      if (tag === "row" && spanOf(line.cells) > 0) batch.push(line);
      const value = tag === "c" ? cellOf(cell, gathered.texts, lookups) : "";
      if (value === "") return;
      while (line.cells.length < column) line.cells.push("");
      line.cells[column] = value;
    },
  };
  for await (const _ of workbook.scan(part, reader)) {
    yield batch;
    batch = [];
  }
}

export async function openXlsx(path: string, options: ReadOptions): Promise<Sheet> {
  const workbook = await openPackage(path);
  const main = (await workbook.linksOf("")).find(({ type }) => type === "officeDocument")?.part ?? "xl/workbook.xml";
  const links = await workbook.linksOf(main);
  const partOf = (wanted: string) => links.find(({ type }) => type === wanted)?.part;

  const sheets: { name: string; part: string; isHidden: boolean }[] = [];
  let startsIn1904 = false;
  await workbook.read(main, {
    open(tag, attributes) {
      if (tag === "workbookPr") startsIn1904 ||= ["1", "true"].includes(attributes.date1904 ?? "");
      if (tag !== "sheet") return;
      const linkId = Object.entries(attributes).find(([name]) => name.endsWith(":id"))?.[1];
      const link = links.find(({ id, type }) => id === linkId && type === "worksheet");
      const { name = "", state = "visible" } = attributes;
      if (link) sheets.push({ name: unescaped(name), part: link.part, isHidden: state !== "visible" });
    },
  });
  if (sheets.length === 0) throw invalid("The file is an archive, but no XLSX workbook. Save it as XLSX or CSV.");

  const names = sheets.map(({ name }) => name);
  const wanted = options.sheet?.toLowerCase();
  const candidates = sheets.filter(({ name, isHidden }) => (wanted ? name.toLowerCase() === wanted : !isHidden));
  const [first] = candidates;
  if (!first) throw invalid(`Name one of the workbook's sheets as sheet: ${names.map(quoted).join(", ")}.`);

  const lookups = {
    strings: await readStrings(workbook, partOf("sharedStrings")),
    formats: await readFormats(workbook, partOf("styles"), startsIn1904),
  };
  const opened = ({ name, part }: typeof first) => ({ name, names, lines: () => linesIn(workbook, part, lookups) });
  // A cover or an unused sheet may come before the data.
  for (const sheet of candidates.map(opened)) {
    for await (const lines of sheet.lines()) if (lines.some(({ cells }) => cells.length > 1)) return sheet;
  }
  return opened(first);
}
