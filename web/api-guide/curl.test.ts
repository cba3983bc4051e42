import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { curl } from "./curl.ts";

test("a shell hands curl the text as it is, with its quotes and dollars", () => {
  const body = { title: `Don't pay "$HOME"` };
  const command = curl({ method: "POST", path: "/todos", body }, "https://bus.example.com/api", "ab_key");
  const lastArgument = execFileSync("sh", ["-c", `curl() { for last; do :; done; printf %s "$last"; }; ${command}`]);
  expect(JSON.parse(lastArgument.toString())).toEqual(body);
});
