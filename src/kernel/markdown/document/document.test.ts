import fc from "fast-check";
import { Parser } from "htmlparser2";
import { expect, test } from "vitest";
import { render } from "./index.ts";

const markdown = (content) => render({ type: "markdown", language: null, content });
const code = (content, language) => render({ type: "code", language, content });

test("links reach headings and footnotes in the page, and open other sites apart", () => {
  const html = markdown(
    "# Q&A `now`\n\n# Q&A now\n\n[up](#qa-now-1) [out][ref] a[^n]\n\n[ref]: https://example.com\n[^n]: Note",
  );
  const targets = [...html.matchAll(/href="#([^"]*)"/g)].map(([, id]) => id);
  expect(targets).toHaveLength(3);
  for (const id of targets) expect(html).toContain(` id="${id}"`);
  expect(html).toContain('<a target="_blank" rel="noreferrer" href="https://example.com">out</a>');
});

test("code is coloured by its language, in a fence or alone, and is otherwise left plain", () => {
  const coloured =
    '<span class="hljs-keyword">if</span> a &lt; b: <span class="hljs-string">&quot;&amp;lt;&quot;</span>';
  expect(markdown('```py\nif a < b: "&lt;"\n```')).toContain(coloured);
  expect(code('if a < b: "&lt;"', "Python")).toContain(coloured);
  for (const language of [null, "", "klingon", "constructor"])
    expect(code("if <b>\r\n\r\nx\r\n", language)).toMatch(/>1\n2\n3<\/pre>.*<code>if &lt;b&gt;\n\nx<\/code>/);
});

test("a file saved on Windows reads as a clean one does", () => {
  const clean = "# Steps\n\n| a | b |\n| - | - |\n| 1 | 2 |\n\n- [x] done\n";
  expect(markdown(`\uFEFF${clean.replaceAll("\n", "\r\n")}`).replaceAll("\r", "")).toBe(markdown(clean));
});

test("whatever is written, the tags and attributes are ours and no address runs a script", () => {
  const TAGS = /^(h[1-6]|p|a|em|strong|del|code|pre|span|div|img|ul|ol|li|input|blockquote|hr|br|sup|section|t\w+)$/;
  const ATTRIBUTES =
    /^(id|class|href|src|alt|title|target|rel|type|checked|disabled|start|align|tabindex|(aria|data)-.*)$/;
  const pieces = [
    ["\n", "\n\n", "# ", "- [ ] ", "> ", "```", "```html\n", "`", "*", "[", "![", "](", ")", "[^a]", "]: ", "|", " "],
    ['"', "'", "<", ">", "&quot;", "&lt;", "$&", "#", "<script>", "</h1>", '<a href="#', '<code class="language-js">'],
    ['" onclick="x', "<img src=x onerror=x>", "javascript:x", "[a](javascript:x)", "https://example.com/"],
  ].flat();
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 30, size: "max" }).map((parts) => parts.join(""));
  const parser = new Parser({
    onopentagname: (name) => expect(name).toMatch(TAGS),
    onattribute(name, value) {
      expect(name).toMatch(ATTRIBUTES);
      if (name === "href" || name === "src") expect(value).not.toMatch(/^\s*javascript:/i);
    },
  });
  fc.assert(
    fc.property(texts, (text) => parser.parseComplete(markdown(text) + code(text, "html"))),
    { seed: 8, numRuns: 300 },
  );
});
