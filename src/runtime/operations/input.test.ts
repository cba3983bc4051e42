import { expect, test } from "vitest";
import { z } from "zod";
import { parseInput } from "./input.ts";

const operation = {
  argumentAliases: { message_id: "id" },
  input: z.object({
    text: z.string().max(20),
    id: z.string().optional(),
    limit: z.int().optional(),
    peek: z.boolean().optional(),
    ids: z.array(z.string()).optional(),
    steps: z.array(z.object({ title: z.string(), hours: z.number().optional() })).optional(),
    metadata: z.record(z.string(), z.unknown()).optional(),
  }),
};
const parse = (given) => parseInput(operation, { text: "hi", ...given });

test.each([
  [{ id: null, limit: "", peek: null, ids: "", metadata: "null" }, {}],
  [
    { limit: "5", peek: "False" },
    { limit: 5, peek: false },
  ],
  [{ ids: '["a","b"]' }, { ids: ["a", "b"] }],
  [{ ids: "a" }, { ids: ["a"] }],
  [
    { steps: '[{"title":"7","hours":"1.5"},{"title":"b","hours":null}]' },
    { steps: [{ title: "7", hours: 1.5 }, { title: "b" }] },
  ],
  [{ metadata: '{"n":"5","none":null}' }, { metadata: { n: "5", none: null } }],
  [{ text: undefined, body: "hello" }, { text: "hello" }],
  [{ body: "hello" }, { text: "hi" }],
  [{ message_id: "m", wait_for_previous: true }, { id: "m" }],
])("%j is read as %j", (given, meant) => {
  expect(parse(given)).toEqual({ text: "hi", ...meant });
});

test.each(["null", "5", "true", '{"a":1}', '["a"]', '"quoted"', ""])("the text %j is never reinterpreted", (text) => {
  expect(parse({ text })).toEqual({ text });
});

test.each([
  [{ text: undefined }, "invalid", "text is required"],
  [{ text: 5 }, "invalid", "text must be text"],
  [{ limit: "many" }, "invalid", "limit must be"],
  [{ limit: 1.5 }, "invalid", "limit must be a whole number"],
  [{ steps: [{}] }, "invalid", "steps.0.title is required"],
  [{ text: "x".repeat(21) }, "too_long", "text must be at most 20 characters"],
])("%j is %s: %s", (given, code, detail) => {
  expect(() => parse(given)).toThrow(expect.objectContaining({ code, message: expect.stringContaining(detail) }));
});

test("arguments that nest without end are refused", () => {
  const metadata = `{"a":${"[".repeat(50_000)}${"]".repeat(50_000)}}`;
  expect(() => parse({ metadata })).toThrow(expect.objectContaining({ code: "invalid" }));
});
