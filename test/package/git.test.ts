import { pathToFileURL } from "node:url";
import { test } from "vitest";
import { expectToWorkOnceInstalled } from "./installed.ts";

test("the last commit installs from a git URL", async () => {
  await expectToWorkOnceInstalled(`git+${pathToFileURL(process.cwd())}#HEAD`);
});
