import { expect, test } from "vitest";
import { splitBlocks } from "./index.ts";

test.each([
  ["a container of Markdown's", ":::note\nMind\n:::\nthe gap"],
  ["its own ending in a code fence", "```\n:::\n```"],
  ["a code fence that never ends", "```js\nlet a"],
  ["Windows line breaks", "a\r\nb\r"],
])("a block may hold %s", (_, content) => {
  expect(splitBlocks(`Before\n:::artifact {}\r\n${content}\n:::\r\nAfter`)).toEqual([
    "Before",
    { header: "{}", content, isClosed: true },
    "After",
  ]);
});

test("a block in a code fence is an example", () => {
  const text = "```\n:::artifact {}\nHello\n:::\n```";
  expect(splitBlocks(text)).toEqual(text.split("\n"));
});

test("a block that is cut off keeps what there is", () => {
  expect(splitBlocks(":::artifact {}\nHel")).toEqual([{ header: "{}", content: "Hel", isClosed: false }]);
});
