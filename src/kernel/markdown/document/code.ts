import hljs from "highlight.js/lib/common";

/** As escaped HTML. Code in a language that is unknown stays uncoloured. */
export function highlighted(code: string, name: string | null): string {
  const language = name && hljs.getLanguage(name) ? name : "plaintext";
  return hljs.highlight(code, { language }).value;
}
