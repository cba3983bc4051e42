// Installs and builds whatever is missing or stale, so that `npm start` and `npm test` work on a fresh clone.
import { execSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

const modifiedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const filesIn = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
// Their output goes to stderr, which leaves stdout to the command that follows.
const run = (command) => execSync(command, { stdio: ["ignore", 2, 2] });

if (modifiedAt("node_modules/.package-lock.json") < modifiedAt("package-lock.json"))
  run("npm ci --include=dev --ignore-scripts");

const sources = ["package-lock.json", ...["src", "web", "scripts"].flatMap(filesIn)];
const builtAt = modifiedAt("dist/agent-bus.js");
if (sources.some((path) => modifiedAt(path) > builtAt)) run("npm run build");
