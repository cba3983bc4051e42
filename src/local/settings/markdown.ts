import { lineEndOf } from "./files.ts";

const [BEGIN, END] = ["<!-- agent-bus: begin -->", "<!-- agent-bus: end -->"];

/** Sets or removes our section of an instructions file. */
export function setSection(text: string, body: string | undefined): string {
  const lineEnd = lineEndOf(text);
  const section = body && `${BEGIN}\n## agent-bus\n\n${body}\n${END}`.replaceAll("\n", lineEnd);
  const [from, to] = [text.indexOf(BEGIN), text.indexOf(END)];
  if (from === -1 && to === -1) return section ? (text && text + lineEnd) + section + lineEnd : text;
  if (from === -1 || to < from || text.lastIndexOf(BEGIN) !== from) {
    throw new Error(`it must hold one line ${BEGIN} and, after it, one line ${END}`);
  }
  const [above, below] = [text.slice(0, from), text.slice(to + END.length)];
  if (section) return above + section + below;
  const rest = below.replace(/^\r?\n/, "");
  return (rest === "" || above.endsWith(lineEnd + lineEnd) ? above.replace(/\r?\n$/, "") : above) + rest;
}
