import type { FileChange } from "../../local/settings/files.ts";

/** Without the files' texts, which may hold the user's other secrets. */
export const summarise = (changes: FileChange[]) => changes.map(({ file, what }) => ({ file, what }));

export const listChanges = (verb: string, changes: FileChange[]) =>
  changes.flatMap(({ file, what }) => [`  ${file}`, ...what.map((part) => `    ${verb} ${part}`)]);

export const listSteps = (steps: string[]) => steps.map((step, index) => `${index + 1}. ${step}`);

export const paragraphs = (...blocks: string[][]) =>
  blocks.flatMap((lines) => (lines.length > 0 ? [lines.join("\n")] : [])).join("\n\n");
