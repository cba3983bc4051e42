import Slugger from "github-slugger";
import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import { textOfHtml } from "../html-text.ts";
import { highlighted } from "./code.ts";

/** Keeps a document's ids apart from the page's. Footnotes come with it. */
const ID_PREFIX = "user-content-";

/** micromark escapes HTML and drops `javascript:` links, so each pattern here meets only tags that it wrote. */
export function markdownToHtml(markdown: string): string {
  const headings = new Slugger();
  return micromark(markdown, { extensions: [gfm()], htmlExtensions: [gfmHtml()] })
    .replace(
      /<(h\d)>(.*?)<\/\1>/gs,
      (_, tag, title) => `<${tag} id="${ID_PREFIX}${headings.slug(textOfHtml(title))}">${title}</${tag}>`,
    )
    .replace(new RegExp(`<a href="#(?!${ID_PREFIX})`, "g"), `$&${ID_PREFIX}`)
    .replace(/<a (?=href="[^#"])/g, '<a target="_blank" rel="noreferrer" ')
    .replaceAll('<input type="checkbox"', '<input aria-label="Done" type="checkbox"')
    .replaceAll("<table>", '<table tabindex="0">')
    .replace(
      /<code class="language-([^"]*)">([^<]*)/g,
      (_, language, code) => `<code>${highlighted(textOfHtml(code), language)}`,
    );
}
