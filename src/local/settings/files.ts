import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { invalid, messageOf } from "../../kernel/errors.ts";

/** One change to a file of the user's. A missing file is the empty text, both ways. */
export interface Edit {
  file: string;
  /** What is added or removed, for the person who reads the report. */
  what: string;
  /** Returns the same text if there is nothing to do. Throws the reason if the text cannot be understood. */
  apply(text: string): string;
}

export interface FileChange {
  file: string;
  what: string[];
  before: string;
  after: string;
}

const BOM = "\uFEFF";

export const lineEndOf = (text: string) => (text.includes("\r\n") ? "\r\n" : "\n");

function readWhole(file: string): string {
  if (!existsSync(file)) return "";
  const bytes = readFileSync(file);
  const text = bytes.toString();
  if (text.includes("\0") || !bytes.equals(Buffer.from(text))) throw new Error("it is not saved as UTF-8");
  return text;
}

export const readText = (file: string) => readWhole(file).replace(BOM, "");

/** Works out every change before any is made, so that one bad file leaves all of them alone. */
export function planEdits(edits: readonly Edit[]): FileChange[] {
  const changes = new Map<string, FileChange>();
  for (const { file, what, apply } of edits) {
    try {
      const change = changes.get(file) ?? unchanged(file);
      const mark = change.after.startsWith(BOM) ? BOM : "";
      const edited = apply(change.after.slice(mark.length));
      if (mark + edited === change.after) continue;
      if (existsSync(file)) accessSync(file, constants.W_OK);
      changes.set(file, { ...change, what: [...change.what, what], after: edited && mark + edited });
    } catch (error) {
      throw invalid(`Cannot use ${file}: ${messageOf(error)}. Nothing was changed. Mend the file, and try again.`);
    }
  }
  return [...changes.values()];
}

function unchanged(file: string): FileChange {
  const before = readWhole(file);
  return { file, what: [], before, after: before };
}

/** A client never sees half a file. A link stays a link, and the file keeps its permissions. */
export function writeChanges(changes: readonly FileChange[]): void {
  for (const { file, after } of changes) {
    try {
      const isThere = existsSync(file);
      const target = isThere ? realpathSync(file) : file;
      if (after === "" && !lstatSync(file).isSymbolicLink()) {
        rmSync(file);
        continue;
      }
      mkdirSync(dirname(target), { recursive: true });
      const draft = `${target}.${process.pid}.tmp`;
      writeFileSync(draft, after, { mode: 0o600, flush: true });
      if (isThere) chmodSync(draft, statSync(target).mode);
      renameSync(draft, target);
    } catch (error) {
      throw invalid(`Cannot write ${file} (${messageOf(error)}). Mend that, and run the command again.`);
    }
  }
}
