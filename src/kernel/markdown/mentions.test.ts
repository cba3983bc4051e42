import { expect, test } from "vitest";
import { findMentions, isTooTangled } from "#markdown";

test.each([
  ["@codex review this", ["codex"]],
  ["thanks, @Codex!", ["codex"]],
  ["@codex and @claude, then @codex again", ["codex", "claude"]],
  ["(@codex) @claude: @grok's turn.", ["codex", "claude", "grok"]],
  ["**@codex** and _@claude_", ["codex", "claude"]],
  ["@codex/@claude", ["codex", "claude"]],
  ["ask @claude-cloud or @my_bot.", ["claude-cloud", "my_bot"]],
  ["- @codex\n\n> @claude\n\n| a |\n| - |\n| @grok |", ["codex", "claude", "grok"]],
  ["请@codex看一下", ["codex"]],
  ["<div>@codex</div>", ["codex"]],
])("%j mentions %j", (text, names) => {
  expect(findMentions(text)).toEqual(names);
});

test.each([
  "log in as ci@grok, write to ops@codex.example",
  "the syntax is `@codex do X`",
  "```\n@codex\n```",
  "~~~py\n@codex",
  "    @codex in an indented block",
  "https://example.com/@codex and www.example.com/@codex",
  "[@codex](https://example.com)",
  "npm i @codex/cli",
  "@codex@social.example",
  "@codex.example",
  "@codex(retries=3)",
  "josé@codex",
  `@${"a".repeat(65)}`,
])("%j mentions nobody", (text) => {
  expect(findMentions(text)).toEqual([]);
});

test.each([
  ["lists", "- ".repeat(8000)],
  ["numbered lists", "1. ".repeat(5000)],
  ["quotes", ">".repeat(16_000)],
  ["emphasis", `${"*".repeat(8000)}a${"*".repeat(8000)}`],
  ["brackets", "]".repeat(16_000)],
  ["headings", "a\n=\n".repeat(4000)],
])("endless %s are plain text, in which a mention still counts", (_kind, text) => {
  expect(isTooTangled(text)).toBe(true);
  expect(findMentions(`${text} @codex`)).toEqual(["codex"]);
});

test("long but ordinary Markdown is not tangled", () => {
  const outline = Array.from(
    { length: 10 },
    (_, depth) => `${"  ".repeat(depth)}- **item** [link](https://example.com)`,
  );
  const code = `\`\`\`\n${"snake_case_name = other_name\n".repeat(500)}\`\`\``;
  expect(isTooTangled([outline.join("\n"), "-".repeat(200), code, "> > quoted *twice*"].join("\n\n"))).toBe(false);
});
