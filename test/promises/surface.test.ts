import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createHttp } from "#surfaces";
import { startBus } from "#test";
import { breaksBetween } from "./breaks.ts";
import { currentSurface } from "./surface.ts";

const FILE = new URL("released.jsonl", import.meta.url);
const asLines = (surface) => Object.entries(surface).map((entry) => JSON.stringify(entry));
const readReleased = () =>
  Object.fromEntries(
    readFileSync(FILE, "utf8")
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line)),
  );

test("no released tool, route, command or setting is removed or narrowed, and each new one is recorded", async () => {
  const current = currentSurface(createHttp((await startBus({ agents: [] })).app).routes);

  expect(breaksBetween(readReleased(), current), "programs rely on these").toEqual([]);

  if (process.env.RECORD_PROMISES) writeFileSync(FILE, `${asLines(current).join("\n")}\n`);
  const recorded = new Set(asLines(readReleased()));
  const unrecorded = asLines(current).filter((line) => !recorded.has(line));
  expect(
    unrecorded.map((line) => JSON.parse(line)[0]),
    "Run npm run promise",
  ).toEqual([]);
});

const SEND = "tool send_message";

test.each([
  ["a tool is removed", (all) => delete all["tool reply"], "tool reply is gone"],
  ["a route is removed", (all) => delete all["route GET /health"], "route GET /health is gone"],
  ["a tool moves", (all) => Object.assign(all[SEND], { route: "POST /messages" }), "route was POST /send"],
  ["an alias is dropped", (all) => all[SEND].aliases.pop(), "aliases lacks send"],
  ["fewer may call", (all) => all[SEND].callers.shift(), "callers lacks member"],
  ["a result loses a field", (all) => all[SEND].gives.shift(), "gives lacks"],
  ["an argument is dropped", (all) => delete all[SEND].input.properties.subject, "input.subject is gone"],
  ["an argument becomes required", (all) => all[SEND].input.required.push("subject"), "subject is now required"],
  ["a limit tightens", (all) => all[SEND].input.properties.subject.maxLength--, "has a lower maxLength"],
  ["a choice is dropped", (all) => all[SEND].input.properties.kind.enum.pop(), "takes fewer values"],
  [
    "a default changes",
    (all) => Object.assign(all[SEND].input.properties.kind, { default: "note" }),
    "another default",
  ],
  ["a union shrinks", (all) => all["tool read_inbox"].input.properties.since.anyOf.pop(), "takes fewer forms"],
  ["a flag is dropped", (all) => delete all["command agent-bus serve"].input.properties["--port"], "--port is gone"],
  ["a setting's default changes", (all) => Object.assign(all["setting PORT"], { default: "80" }), "default was 43123"],
])("it is a break when %s", (_, change, message) => {
  const changed = readReleased();
  change(changed);
  expect(breaksBetween(readReleased(), changed)).toEqual([expect.stringContaining(message)]);
});

test("it is no break to add or to widen", () => {
  const changed = { ...readReleased(), "tool new_one": {} };
  const { input, gives } = changed[SEND];
  input.properties.priority = { type: "integer" };
  input.properties.subject.maxLength++;
  input.properties.kind.enum.push("memo");
  input.required.pop();
  gives.push("priority");
  expect(breaksBetween(readReleased(), changed)).toEqual([]);
});
