import { isDeepStrictEqual } from "node:util";
import { parse, stringify, TomlError } from "smol-toml";
import { lineEndOf } from "./files.ts";

type Table = Record<string, unknown>;

export function readToml(text: string): Table {
  try {
    return structuredClone(parse(text, { integersAsBigInt: "asNeeded" }));
  } catch (error) {
    // The library's message quotes the lines around the fault, which may hold a secret.
    if (!(error instanceof TomlError)) throw error;
    throw new Error(`line ${error.line} is not valid TOML (${error.message.split("\n")[0]?.replace(/^.*?: /, "")})`);
  }
}

/** From each header of `[group.name]`, or of a table inside it, to that table's last value. */
function tablesNamed(group: string, name: string): RegExp {
  const key = (word: string) => `[ \\t]*["']?${word}["']?[ \\t]*`;
  const header = `^[ \\t]*\\[${key(group)}\\.${key(name)}(?:\\..*)?\\].*`;
  const nextValue = String.raw`\r?\n(?:[ \t]*(?:#.*)?\r?\n)*[ \t]*[^\s#[].*`;
  return new RegExp(String.raw`(?:(?<=\n)\r?\n)?${header}(?:${nextValue})*(?:\r?\n)?`, "gm");
}

/** Sets or removes the table `[group.name]`, and leaves the rest of the text as it is. */
export function setTomlTable(text: string, [group, name]: [string, string], table: Table | undefined): string {
  const split = (document: Table) => {
    const { [group]: members, ...rest } = document;
    const { [name]: ours, ...others } = (members ?? {}) as Table;
    return { ours, others, rest };
  };
  const before = split(readToml(text));
  if (isDeepStrictEqual(before.ours, table)) return text;

  const lineEnd = lineEndOf(text);
  // A file whose last line has no end is edited as if it had one, and then left without.
  const lacksLineEnd = text !== "" && !text.endsWith("\n");
  const kept = (lacksLineEnd ? text + lineEnd : text).replace(tablesNamed(group, name), "");
  const written = table ? `${kept && "\n"}${stringify({ [group]: { [name]: table } }).trimEnd()}\n` : "";
  const whole = kept + written.replaceAll("\n", lineEnd);
  const edited = lacksLineEnd ? whole.replace(/\r?\n$/, "") : whole;

  // TOML can say one thing in many ways. If the edit means anything but what was intended, it is not made.
  try {
    if (isDeepStrictEqual(split(readToml(edited)), { ...before, ours: table })) return edited;
  } catch {}
  throw new Error(`${group} is written inline or with dotted keys; give each member a [${group}.NAME] header`);
}
