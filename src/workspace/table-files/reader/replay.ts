// The second pass reads what the first wrote down, which is many times faster than parsing the file again.
import { open } from "node:fs/promises";
import { BusError, type Line } from "./sheet.ts";

function noRoom(): never {
  throw new BusError("unavailable", "The server's disk has no room for this import. Tell an administrator.");
}

/** Passes the rows on, and writes each batch as a line of JSON. */
export async function* recorded(rows: AsyncIterable<Line[]>, path: string): AsyncGenerator<Line[]> {
  const file = await open(path, "w");
  try {
    for await (const lines of rows) {
      yield lines;
      if (lines.length > 0) await file.appendFile(`${JSON.stringify(lines)}\n`).catch(noRoom);
    }
  } finally {
    await file.close();
  }
}

export async function* replayed(path: string): AsyncGenerator<Line[]> {
  // Not readline, which reads a thousand lines ahead.
  let pending = "";
  for await (const chunk of (await open(path)).createReadStream({ encoding: "utf8" })) {
    const [first, ...rest] = (chunk as string).split("\n");
    pending += first;
    for (const next of rest) {
      yield JSON.parse(pending);
      pending = next;
    }
  }
}
