import { createReadStream } from "node:fs";
import { Parser } from "htmlparser2";
import { Unworkable } from "./workbench.ts";

const PARAGRAPHS = new Set(["text:p", "text:h"]);
/** Pictures, embedded documents, deleted text, comments and the like. */
const PASSED_OVER = new Set([
  ...["office:binary-data", "draw:object", "text:tracked-changes", "office:annotation", "text:note-citation"],
  ...["office:styles", "office:master-styles", "table:content-validations", "svg:title", "svg:desc"],
]);
const CELLS = new Set(["table:table-cell", "table:covered-table-cell"]);

/** The text of a flat OpenDocument file: a line for each paragraph or row, with tabs between cells. */
export async function flatText(path: string, maxChars: number): Promise<string> {
  /** Each open element, with the text that has been gathered inside it. */
  const open = [{ name: "", text: "", times: 1 }];
  let slides = 0;
  let isSpreadsheet = false;
  const isWithin = (names: Set<string>) => open.some(({ name }) => names.has(name));

  // A few bytes can say that a row is there a million times.
  function add(text: string, times = 1) {
    const inner = open.at(-1) as (typeof open)[number];
    if (inner.text.length + text.length * times > maxChars) throw new Unworkable("Its text is too long to be stored.");
    inner.text += text.repeat(times);
  }

  const parser = new Parser(
    {
      onopentag(name, attributes) {
        const repeats = attributes["table:number-columns-repeated"] ?? attributes["table:number-rows-repeated"];
        open.push({ name, text: "", times: Number(repeats ?? attributes["text:c"] ?? 1) });
        isSpreadsheet ||= name === "office:spreadsheet" && !isWithin(PASSED_OVER);
        if (name === "draw:page" && !isWithin(PASSED_OVER)) add(`\n# Slide ${++slides}\n`);
        else if (name === "table:table" && isSpreadsheet) add(`\n# ${attributes["table:name"]}\n`);
        else if (name === "text:s" || name === "text:note") add(" ");
        else if (name === "text:tab") add("\t");
        else if (name === "text:line-break") add("\n");
      },
      ontext(text) {
        // Space that counts is written as elements. A line break is only the file's own layout.
        if (isWithin(PARAGRAPHS) && !isWithin(PASSED_OVER)) add(text.replace(/\n\s*/g, ""));
      },
      onclosetag() {
        const { name, text, times } = open.pop() as (typeof open)[number];
        if (PASSED_OVER.has(name)) return;
        if (CELLS.has(name)) add(`${text.trim().replace(/[\n\t]+/g, " ")}\t`, times);
        else if (name === "table:table-row") add(text.trim() && `${text.trimEnd()}\n`, times);
        else add(PARAGRAPHS.has(name) ? `${text}\n` : text, times);
      },
    },
    { xmlMode: true },
  );
  for await (const chunk of createReadStream(path, "utf8")) parser.write(chunk);
  parser.end();
  return `${open[0]?.text.trim()}\n`;
}
