import type { Command } from "commander";

/** Agents write much of what is printed here. A control character in it must not drive the terminal. */
export const printable = (text: string) => text.replace(/\r\n/g, "\n").replace(/[^\P{Cc}\n\t]/gu, "\uFFFD");

export function print<Result>(command: Command, result: Result, asText: (result: Result) => string): void {
  console.log(command.optsWithGlobals().json ? JSON.stringify(result, null, 2) : printable(asText(result)));
}

export function printFailure(error: unknown): void {
  const { message, cause, code } =
    error instanceof Error ? (error as Error & { code?: string }) : { message: String(error) };
  // A one-off command has no log to point to.
  const text = code === "internal" && cause instanceof Error ? cause.message : message;
  console.error(`error: ${printable(text).replaceAll("\n", " ")}`);
}

export function table(header: string[], rows: string[][]): string {
  const lines = [header, ...rows].map((cells) => cells.map((cell) => cell.replace(/\s+/g, " ")));
  const widths = header.map((_, column) => Math.max(...lines.map((cells) => cells[column]?.length ?? 0)));
  return lines
    .map((cells) =>
      cells
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

export const commaList = (text: string) => text.split(/[\s,]+/).filter(Boolean);
