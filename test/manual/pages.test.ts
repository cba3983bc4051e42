import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import GithubSlugger from "github-slugger";
import { expect, test } from "vitest";
import { referencePages } from "../../scripts/reference/pages.ts";
import { nodesIn, nodesOf, PAGES } from "./reading.ts";

function anchorsIn(page) {
  const slugger = new GithubSlugger();
  const textOf = (heading) => nodesOf(heading).map((node) => node.value ?? "");
  return nodesIn(page)
    .filter((node) => node.type === "heading")
    .map((heading) => slugger.slug(textOf(heading).join("")));
}

const linksIn = (page) =>
  nodesIn(page)
    .filter((node) => ["link", "image"].includes(node.type) && !URL.canParse(node.url))
    .map(({ url }) => {
      const [path, anchor] = url.split("#");
      return { page, url, anchor, target: path ? join(dirname(page), path) : page };
    });

test("the reference pages say what the code defines", () => {
  const pages = referencePages();

  expect(readdirSync("docs/reference").sort()).toEqual(Object.keys(pages).sort());
  for (const [name, text] of Object.entries(pages)) {
    expect(readFileSync(join("docs/reference", name), "utf8"), `Run npm run reference: ${name}`).toBe(text);
  }
});

test("every link in the manual leads to a page, and to a heading on it", () => {
  const broken = PAGES.flatMap(linksIn).filter(
    ({ target, anchor }) => !existsSync(target) || (anchor && !anchorsIn(target).includes(anchor)),
  );

  expect(broken.map(({ page, url }) => `${page}: ${url}`)).toEqual([]);
});

test("the README links every page of the manual", () => {
  const linked = linksIn("README.md").map(({ target }) => target);

  expect(PAGES.filter((page) => page !== "README.md" && !linked.includes(page))).toEqual([]);
});

test("the architecture page names each layer's folders, and no others", () => {
  const table = readFileSync("docs/architecture.md", "utf8").split("## Folders")[1].split("\n## ")[0];
  const layers = table.split(/^\| (?=`)/m).slice(1);
  expect(layers).toHaveLength(5);

  for (const rows of layers) {
    const [layer, ...named] = [...rows.matchAll(/`([\w-]+)`/g)].map(([, name]) => name);
    const folders = readdirSync(join("src", layer), { withFileTypes: true }).filter((entry) => entry.isDirectory());
    expect(named.sort(), layer).toEqual(folders.map(({ name }) => name).sort());
  }
});
