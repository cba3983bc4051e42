// Installs and builds whatever is missing or stale, so that `npm start` and `npm test` work on a fresh clone.
import { execSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

const needed = JSON.parse(readFileSync("package.json", "utf8")).engines.node.replace(">=", "");
if (process.versions.node.localeCompare(needed, "en", { numeric: true }) < 0) {
  console.error(`agent-bus needs Node ${needed} or later, and this is ${process.versions.node}.`);
  process.exit(1);
}

const modifiedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const filesIn = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
// Their output goes to stderr, which leaves stdout to the command that follows.
const run = (command) => execSync(command, { stdio: ["ignore", 2, 2] });

// A test tool asks for a later Node than the bus does, and npm's warning of that reads as a failed install.
if (modifiedAt("node_modules/.package-lock.json") < modifiedAt("package-lock.json"))
  run("npm ci --include=dev --ignore-scripts --loglevel=error");

const sources = ["package-lock.json", ...["src", "web", "scripts"].flatMap(filesIn)];
const builtAt = modifiedAt("dist/agent-bus.js");
if (sources.some((path) => modifiedAt(path) > builtAt)) run("npm run build");
