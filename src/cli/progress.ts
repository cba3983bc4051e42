import type { Progress } from "#storage/backup";

/** Reports on stderr, which leaves stdout to the result: in place on a terminal, and now and then in a log. */
export async function withProgress<T>(work: (progress: Progress) => Promise<T>): Promise<T> {
  const { stderr } = process;
  const everyMs = stderr.isTTY ? 100 : 2000;
  const clearLine = stderr.isTTY ? "\r\x1b[K" : "";
  let shownAt = performance.now();
  try {
    return await work((stage, fraction) => {
      if (performance.now() - shownAt < everyMs) return;
      shownAt = performance.now();
      stderr.write(`${clearLine}${stage}: ${Math.floor(fraction * 100)}%${stderr.isTTY ? "" : "\n"}`);
    });
  } finally {
    stderr.write(clearLine);
  }
}
