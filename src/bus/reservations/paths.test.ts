import fc from "fast-check";
import { expect, test } from "vitest";
import { canonicalPath, covers, overlaps } from "./paths.ts";
import { canonicalProject, isSameProject } from "./projects.ts";

const sequences = (items, longest) =>
  longest === 0
    ? []
    : [
        ...items.map((item) => [item]),
        ...sequences(items, longest - 1).flatMap((rest) => items.map((item) => [item, ...rest])),
      ];

/** By a regular expression, which shares no code with the product. */
function matcherOf(pattern) {
  const source = pattern.split("/").map((name) => (name === "**" ? "([^/]+/)*" : `${name.replaceAll("*", "[^/]*")}/`));
  const expression = new RegExp(`^${source.join("")}$`);
  return (file) => expression.test(`${file}/`);
}

const isInside = (folder, path) => !folder.includes("*") && path.startsWith(`${folder}/`);

/** Each universe holds a witness for every pair of its patterns that overlap: none needs more than both lengths. */
const UNIVERSES = {
  "within a name": {
    files: sequences(["a", "b"], 8).map((letters) => letters.join("")),
    pattern: fc
      .string({ unit: fc.constantFrom("a", "b", "*"), minLength: 1, maxLength: 5 })
      .filter((name) => name !== "**"),
  },
  "across folders": {
    files: sequences(["a", "b", "ab"], 6).map((names) => names.join("/")),
    pattern: fc
      .array(fc.constantFrom("a", "b", "ab", "*", "a*", "*b", "**", "**"), { minLength: 1, maxLength: 4 })
      .map((names) => names.join("/")),
  },
};

test.each(Object.entries(UNIVERSES))(
  "overlap and cover agree with trying every file, %s",
  (_name, { files, pattern }) => {
    const seen = new Set();
    fc.assert(
      fc.property(pattern, pattern, (a, b) => {
        const [inA, ofB] = [matcherOf(a), files.filter(matcherOf(b))];
        const expected = ofB.some(inA) || isInside(a, b) || isInside(b, a);
        seen.add(expected);
        expect([overlaps(a, b), overlaps(b, a)]).toEqual([expected, expected]);
        if (covers(a, b)) expect(ofB.every(inA) || isInside(a, b)).toBe(true);
        expect(covers(a, a)).toBe(true);
      }),
      { seed: 6, numRuns: 1500 },
    );
    expect(seen.size).toBe(2);
  },
);

test("only * is special, and a path has one spelling", () => {
  expect(overlaps("app/[id]/page.tsx", "app/i/page.tsx")).toBe(false);
  expect(overlaps("a?.{ts,js}", "ab.ts")).toBe(false);
  expect(overlaps("app/[id]/*", "app/[id]/page.tsx")).toBe(true);
  expect(["./src//a.ts", "src\\a.ts", "src/./a.ts"].map(canonicalPath)).toEqual(Array(3).fill("src/a.ts"));
  expect(["src/", "src/**/", ".", "cafe\u0301"].map(canonicalPath)).toEqual(["src/**", "src/**", "**", "caf\u00e9"]);
});

test("a pattern that makes a backtracking matcher explode is answered", () => {
  expect(overlaps(`${"a*".repeat(200)}b`, "a".repeat(500))).toBe(false);
  expect(overlaps(`${"**/a/".repeat(90)}b`, `${"a/".repeat(240)}a`)).toBe(false);
});

test("every way of writing a repository's address gives one project, without its credentials", () => {
  const addresses = [
    "git@github.com:Acme/shop.git",
    "https://github.com/acme/shop",
    "https://me:secret@github.com/acme/shop.git/",
    "ssh://git@github.com:22/acme/shop.git",
    "github.com/acme/shop",
  ];
  expect(new Set(addresses.map(canonicalProject))).toEqual(new Set(["github.com/acme/shop"]));
  const folders = ["/home/me/shop", "/home/me/shop/.git", "C:\\code\\Shop", "../shop.git", "file:///srv/shop.git"];
  expect(new Set(folders.map(canonicalProject))).toEqual(new Set(["shop"]));
  expect(isSameProject("shop", "github.com/acme/shop")).toBe(true);
  expect(isSameProject("github.com/other/shop", "github.com/acme/shop")).toBe(false);
  expect(isSameProject("shop", "github.com/acme/workshop")).toBe(false);
});
