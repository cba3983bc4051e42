import fc from "fast-check";
import { expect, test } from "vitest";
import { toMrkdwn } from "./mrkdwn.ts";

test.each([
  ["# Plan\n\n**bold**, *slanted* and ~~gone~~", "*Plan*\n\n*bold*, _slanted_ and ~gone~"],
  ["[the docs](https://example.com/a?b=1&c=|)", "<https://example.com/a?b=1&amp;c=%7C|the docs>"],
  ["See https://example.com/a", "See <https://example.com/a>"],
  ["- one\n  1. two\n- [x] three", "• one\n    1. two\n☑ three"],
  ["> a\n> b", "> a\n> b"],
  ["```ts\nif (a < b) **c**\n```", "```\nif (a &lt; b) **c**\n```"],
  ["| a | bb |\n| - | - |\n| ccc | d |", "```\na    bb\nccc  d\n```"],
  ["<!channel> @here [x](!everyone) [y](@U1) &lt;@U1&gt;", "&lt;!channel&gt; @\u2060here x y &lt;@U1&gt;"],
])("%j becomes mrkdwn", (markdown, mrkdwn) => expect(toMrkdwn(markdown)).toBe(mrkdwn));

test("whatever the text, each < that is left opens a web link", () => {
  const pieces = `< > <!channel> <@U1> !here &lt; &#60; \\< [ ]( ) ![ ]: [^ ] https://a.example/ mailto: | \` \`\`\` ** _ - # a`;
  const piece = fc.constantFrom(...pieces.split(" "), " ", "\n", "\n\n", "\n|-|\n");
  const property = fc.property(fc.array(piece, { maxLength: 25, size: "max" }), (parts) => {
    expect(toMrkdwn(parts.join("")).replace(/<(https?|mailto):[^<>]*>/g, "")).not.toContain("<");
  });
  fc.assert(property, { seed: 11, numRuns: 500 });
  expect(toMrkdwn(`${"> ".repeat(200)}<!channel>`)).not.toContain("<");
});
