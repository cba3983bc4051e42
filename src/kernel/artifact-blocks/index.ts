// The web app imports this file too, for an answer that is still being written. Keep it free of Node.

export interface Block {
  /** What follows `:::artifact` on its line. */
  header: string;
  content: string;
  /** False if the text ends inside it. */
  isClosed: boolean;
}

const OPENING = /^ {0,3}:::artifact\b(.*)$/s;
const CLOSING = /^ {0,3}:::\s*$/;
/** Markdown's own containers, such as `:::note`, end the same way. */
const NESTED = /^ {0,3}:::[a-z]/i;

/** The code fence that is open after this line. */
function fenceAfter(open: string | undefined, line: string): string | undefined {
  const [, marks, rest = ""] = /^ {0,3}(`{3,}|~{3,})(.*)$/s.exec(line) ?? [];
  if (!marks) return open;
  if (open) return marks.startsWith(open) && rest.trim() === "" ? undefined : open;
  return rest.includes("`") ? undefined : marks;
}

/** The line that closes a block, or -1. One inside a code fence counts only if that fence never ends. */
function closingLine(lines: readonly string[], start: number): number {
  let fence: string | undefined;
  let fenced = -1;
  let depth = 0;
  for (let at = start; at < lines.length; at++) {
    const line = lines[at] ?? "";
    fence = fenceAfter(fence, line);
    if (!fence) fenced = -1;
    if (CLOSING.test(line)) {
      if (fence) fenced = at;
      else if (depth-- === 0) return at;
    } else if (!fence && NESTED.test(line)) depth += 1;
  }
  return fenced;
}

/** An answer as prose and `:::artifact` blocks, which line breaks join again. A block in a code fence is an example. */
export function splitBlocks(text: string): (string | Block)[] {
  const lines = text.split("\n");
  const parts: (string | Block)[] = [];
  let fence: string | undefined;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? "";
    fence = fenceAfter(fence, line);
    const header = fence ? undefined : OPENING.exec(line)?.[1];
    if (header === undefined) {
      parts.push(line);
      continue;
    }
    const closing = closingLine(lines, at + 1);
    const end = closing < 0 ? lines.length : closing;
    parts.push({ header: header.trim(), content: lines.slice(at + 1, end).join("\n"), isClosed: closing >= 0 });
    at = end;
  }
  return parts;
}

/** Shows all of a block's content, as it was written. */
export function asCode({ content }: Block): string {
  const longest = (content.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${content}\n${fence}`;
}
