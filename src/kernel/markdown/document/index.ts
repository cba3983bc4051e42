// How an artifact reads, for members and strangers alike. Some short texts take the parsers minutes, so the server and
// the web app each run this in a thread that they can stop.
import { highlighted } from "./code.ts";
import { markdownToHtml } from "./markdown.ts";

export interface Source {
  type: string;
  language: string | null;
  content: string;
}

/** Markdown or code as HTML. Every tag in it is ours: what the author wrote is escaped. */
export const render = ({ type, language, content }: Source): string =>
  type === "code" ? listing(content, language) : markdownToHtml(content);

function listing(content: string, language: string | null): string {
  const lines = content.replace(/\r?\n$/, "").split(/\r\n?|\n/);
  const numbers = `<pre aria-hidden="true">${lines.map((_, index) => index + 1).join("\n")}</pre>`;
  return `<div class="listing">${numbers}<pre tabindex="0"><code>${highlighted(lines.join("\n"), language)}</code></pre></div>`;
}
