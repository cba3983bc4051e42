// From what each column holds to its type and spelling. What the file leaves open becomes a question.
import {
  type ColumnType,
  DATE_ORDERS,
  DECIMALS,
  foldName,
  isDated,
  isNumeric,
  isText,
  type Spelling,
} from "#workspace/cells";
import type { Question, ReadOptions } from "../schema.ts";
import { looksLikeSerial } from "./formats.ts";
import type { Profile, Rivals } from "./profile.ts";
import { invalid, plural, quoted, textOf } from "./sheet.ts";

const LONG_TEXT_CHARS = 200;
const WITH_UNIT = /^-?[$€£¥] ?-?[\d.,]+$|^-?[\d.,]+( ?[%$€£¥]| [a-z°µ]{1,3})$/i;
const DATE_WORDS = /date|datum|fecha|\b(day|when|due|time|born|\w+ed)\b|[ _](at|on)$/i;

export interface Found {
  name: string;
  /** Its place in the sheet. */
  index: number;
  profile: Profile;
}

export interface Planned extends Found {
  type: ColumnType;
  spelling: Spelling;
}

/** A type that every value fits, so that nothing is lost. `integer` is told from `number` once the spelling is known. */
function typeOf(profile: Profile): ColumnType {
  if (!profile.first) return "text";
  if (profile.flags.misses === 0 && !profile.isAllNo) return "boolean";
  if (profile.numbers.best.misses === 0) return "number";
  if (profile.dates.best.misses === 0) return profile.hasTime ? "datetime" : "date";
  if (profile.json.misses === 0) return "json";
  return profile.hasLineBreak || profile.longest > LONG_TEXT_CHARS ? "longtext" : "text";
}

/** Why a column that looks like numbers or dates is text. */
function whyText({ name, profile: { numbers, dates, flags, first } }: Found): string | undefined {
  const near = [numbers.best, dates.best, flags].find(({ fits, misses }) => fits >= misses && misses > 0);
  const cause = near?.firstMiss ?? (first && WITH_UNIT.test(textOf(first.cell)) ? first : undefined);
  return cause && `Column ${quoted(name)} is text, because row ${cause.row} holds ${quoted(cause.cell)}.`;
}

/** A column follows its own evidence, then the caller's choice, then the other columns if they agree. */
function settle<Name extends string>(
  option: Question["option"],
  names: readonly [Name, Name],
  columns: { name: string; rivals: Rivals<Name> }[],
  given: Name | undefined,
) {
  const winners = new Set(columns.flatMap(({ rivals }) => rivals.winner ?? []));
  const choice = given ?? (winners.size === 1 ? [...winners][0] : undefined);
  const open = choice ? undefined : columns.find(({ rivals }) => rivals.fork && !rivals.winner);
  const fork = open?.rivals.fork;
  const question: Question | undefined = fork && {
    option,
    text: `Row ${fork.row}, column ${quoted(open.name)}: ${quoted(fork.cell)} could be ${fork.values.join(" or ")}.`,
    choices: names.map((value, at) => ({ value, reads_as: String(fork.values[at]) })),
  };
  return { usual: choice ?? names[0], question };
}

function chosenTypes(found: Found[], { types = {} }: ReadOptions) {
  const byName = new Map(Object.entries(types).map(([name, type]) => [foldName(name), type]));
  const unknown = Object.keys(types).find((name) => !found.some((column) => foldName(column.name) === foldName(name)));
  if (unknown !== undefined) throw invalid(`types names ${quoted(unknown)}, which is no column of the file.`);
  return (name: string) => byName.get(foldName(name));
}

export function infer(
  found: Found[],
  options: ReadOptions,
  context: { timeZone: string; delimiter: string | undefined },
) {
  const chosen = chosenTypes(found, options);
  const typed = found.map((column) => ({ ...column, type: chosen(column.name) ?? typeOf(column.profile) }));
  const numeric = typed
    .filter(({ type }) => isNumeric(type))
    .map(({ name, profile }) => ({ name, rivals: profile.numbers }));
  const dated = typed.filter(({ type }) => isDated(type)).map(({ name, profile }) => ({ name, rivals: profile.dates }));

  // Where commas part the fields, 1.234 is a fraction unless something in the file is written otherwise.
  const isPlainCsv =
    context.delimiter === "," &&
    numeric.every(({ rivals: { fork, winner } }) => winner !== "comma" && !String(fork?.cell).includes(","));
  const decimals = settle("decimal", DECIMALS, numeric, options.decimal ?? (isPlainCsv ? "point" : undefined));
  const orders = settle("date_order", DATE_ORDERS, dated, options.date_order);

  const notes: string[] = [];
  const columns = typed.map((column): Planned => {
    const { name, profile } = column;
    const decimal = profile.numbers.winner ?? decimals.usual;
    const spelling = { decimal, dateOrder: profile.dates.winner ?? orders.usual, timeZone: context.timeZone };
    const type = column.type === "number" && !chosen(name) && !profile.hasFraction[decimal] ? "integer" : column.type;
    const { firstPlaceholder: gap, placeholders } = profile;
    const note = isText(type)
      ? !chosen(name) && whyText(column)
      : gap &&
        `Column ${quoted(name)}: ${plural(placeholders, "cell")} such as ${quoted(gap.cell)} (row ${gap.row}) read as empty.`;
    if (note) notes.push(note);
    if (isNumeric(type) && DATE_WORDS.test(name) && looksLikeSerial(textOf(profile.first?.cell ?? ""))) {
      notes.push(`Column ${quoted(name)} may hold a spreadsheet's numbers for dates. If so, give it the type date.`);
    }
    return { ...column, type, spelling };
  });
  return { columns, notes, questions: [decimals.question ?? [], orders.question ?? []].flat() };
}
