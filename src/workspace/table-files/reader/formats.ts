// A workbook holds dates, times and zero-padded codes as numbers. Only a cell's format says what is meant.
import type { Package } from "./package.ts";
import type { Cell } from "./sheet.ts";

const DAY = 86_400_000;
const EPOCHS = { 1900: Date.UTC(1899, 11, 30), 1904: Date.UTC(1904, 0, 1) };
/** That of 10000-01-01. */
const LAST_SERIAL = 2_958_466;

type Format = (value: number) => Cell;

/** The formats that a workbook names by number alone, as far as they matter here. */
function builtIn(id: number): string {
  if (id === 22) return "yyyy-mm-dd h:mm";
  if ((id >= 18 && id <= 21) || id === 32 || id === 33 || (id >= 45 && id <= 47)) return "h:mm:ss";
  return (id >= 14 && id <= 17) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? "yyyy-mm-dd" : "";
}

function duration(days: number): string {
  const seconds = Math.round(Math.abs(days) * 86_400);
  const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map((part) =>
    String(Math.floor(part)).padStart(2, "0"),
  );
  return `${days < 0 ? "-" : ""}${parts.join(":")}`;
}

/** The date, and perhaps the time, that a spreadsheet means by a number. */
export function dateOfSerial(serial: number, hasTime: boolean, epoch = EPOCHS[1900]): Cell {
  if (serial < 0 || serial >= LAST_SERIAL) return serial;
  const moment = new Date(epoch + Math.round(serial * DAY)).toISOString();
  return hasTime ? moment.slice(0, -1).replace(".000", "") : moment.slice(0, 10);
}

/** Such a number for a day from 1954 to 2064, in a cell that has lost its format. */
export const looksLikeSerial = (text: string) => /^[2-5]\d{4}(\.\d+)?$/.test(text);

function formatFor(code: string, epoch: number): Format | undefined {
  if (/^00+$/.test(code)) {
    return (value) => (Number.isSafeInteger(value) && value >= 0 ? String(value).padStart(code.length, "0") : value);
  }
  const letters = code.replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general/gi, "");
  const hasTime = /[hs]/i.test(letters);
  if (!/[yd]|mmm/i.test(letters)) return hasTime ? duration : undefined;
  return (serial) => dateOfSerial(serial, hasTime, epoch);
}

/** By a cell's style number. Undefined for a number that is just that. */
export async function readFormats(workbook: Package, part: string | undefined, startsIn1904: boolean) {
  const codes = new Map<number, string>();
  const ids: number[] = [];
  let section = "";
  await workbook.read(part, {
    open(tag, { numFmtId, formatCode = "" }) {
      if (["numFmts", "cellStyleXfs", "cellXfs", "dxfs"].includes(tag)) section = tag;
      if (tag === "numFmt" && section === "numFmts") codes.set(Number(numFmtId), formatCode.slice(0, 255));
      if (tag === "xf" && section === "cellXfs") ids.push(Number(numFmtId));
    },
  });
  return ids.map((id) => formatFor(codes.get(id) ?? builtIn(id), EPOCHS[startsIn1904 ? 1904 : 1900]));
}
