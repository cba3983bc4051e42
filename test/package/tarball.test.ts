import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "#test";
import { expectToWorkOnceInstalled, run } from "./installed.ts";

test("the tarball holds the built product alone, and works outside the checkout", async () => {
  const folder = scratchFolder();
  const [{ filename, files }] = JSON.parse(run(".", "npm", ["pack", "--json", "--pack-destination", folder]));

  const roots = new Set(files.map(({ path }) => path.split("/")[0]));
  expect([...roots].sort()).toEqual(["LICENSE", "README.md", "dist", "examples", "package.json"]);
  const { packages } = await expectToWorkOnceInstalled(join(folder, filename));
  expect(packages, "only the SQLite driver, and what it needs, is installed beside the bundle").toEqual([
    "@photostructure",
    "agent-bus",
    "node-addon-api",
    "node-gyp-build",
  ]);
});
