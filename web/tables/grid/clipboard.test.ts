import fc from "fast-check";
import { expect, test } from "vitest";
import { guarded } from "#workspace/cells";
import { fromClipboard, toClipboard } from "./clipboard.ts";

test.each([
  ["", []],
  ["\r\n", [[""]]],
  ["a\t", [["a", ""]]],
  ["a\n\nb\n", [["a"], [""], ["b"]]],
  ['5" pipe\t"two\nlines"\r\n', [['5" pipe', "two\nlines"]]],
  ['"open\n5" pipe', [['"open'], ['5" pipe']]],
  ['"Big" one\t"say ""hi"""', [['"Big" one', 'say "hi"']]],
])("a paste of %j has the cells %j", (text, rows) => {
  expect(fromClipboard(text)).toEqual(rows);
});

test("what is copied is pasted unchanged", () => {
  const cell = fc.string({ unit: fc.constantFrom(..."a \"'=\t\r\n") });
  fc.assert(
    fc.property(fc.array(fc.tuple(cell, cell)), (rows) => {
      expect(fromClipboard(toClipboard(rows.map((cells) => cells.map(guarded))))).toEqual(rows);
    }),
  );
});
