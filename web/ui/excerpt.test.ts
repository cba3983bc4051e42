import { expect, test } from "vitest";
import { excerptOf } from "./excerpt.ts";

test.each([
  [
    "## Found\n\nIt re**tries** `POST /a`, see [this](https://example.com).\n\n- One\n- Two",
    "Found It retries POST /a, see this. One Two",
  ],
  ["![A chart](a.png) of <b>max_age</b> in src/**", "A chart of <b>max_age</b> in src/**"],
  ["```js a preview cut this block short…", "```js a preview cut this block short…"],
])("the excerpt of %j is %j", (markdown, words) => {
  expect(excerptOf(markdown)).toBe(words);
});
