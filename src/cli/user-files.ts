import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { invalid, messageOf } from "#kernel";

/** A shell expands `~` in an argument, but not in a file or a setting. */
export const absolute = (path: string, base = ".") => resolve(base, path.replace(/^~(?=$|[/\\])/, homedir()));

export function readTextFile(file: string): string {
  let text: string;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file));
  } catch (error) {
    throw invalid(`Cannot read ${file} (${messageOf(error)}). It must be a text file, saved as UTF-8.`);
  }
  if (text.includes("\0")) throw invalid(`Cannot read ${file}. It must be a text file, saved as UTF-8.`);
  return text;
}
