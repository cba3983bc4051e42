import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, onTestFinished } from "vitest";
import { scratchFolder, until } from "#test";
import { expectBundleToBeWhole, PASSWORD } from "./bundled.ts";

export const run = (cwd, program, args, env = process.env) =>
  execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] });

const SCRIPT = `
import { createClient } from "agent-bus";
const bus = createClient({ url: "http://127.0.0.1:43123", key: "ab_" });
const { recipient } = await bus.call("send_message", { to: "codex", text: "Hello", idempotency_key: "1" });
recipient.status satisfies string;
// @ts-expect-error: text is required
await bus.call("send_message", { to: "codex" });
// @ts-expect-error: no such tool
await bus.call("sned_message", {});
`;

/** Installs the package in an empty project, where no C++ compiler would work, and uses all that it offers. */
export async function expectToWorkOnceInstalled(source) {
  const project = scratchFolder();
  writeFileSync(join(project, "package.json"), '{"type": "module"}');
  run(project, "npm", ["install", source], { ...process.env, CC: "false", CXX: "false" });
  const bin = join(project, "node_modules/.bin/agent-bus");
  const env = { PATH: process.env.PATH, HOME: scratchFolder(), PORT: "0", OWNER_PASSWORD: PASSWORD };

  async function started(command, printed) {
    const child = spawn(bin, [command], { cwd: project, env });
    const closed = once(child, "close");
    onTestFinished(() => child.kill() && closed);
    let output = "";
    child.stdout.on("data", (chunk) => {
      output += chunk;
    });
    return until(() => printed.exec(output)?.[1]);
  }

  const url = await started("serve", /listening on (\S+)/);
  const script = /src="([^"]+\.js)"/.exec(await (await fetch(`${url}/chat`)).text())[1];
  expect((await fetch(url + script)).headers.get("content-type")).toMatch(/javascript/);
  await expectBundleToBeWhole(url);

  const register = (...args) => JSON.parse(run(project, bin, ["register", "--json", "--name", ...args], env));
  register("echo", "--type", "fake");
  const access = { ...env, AGENT_BUS_URL: url, AGENT_BUS_KEY: register("script").token };
  const example = ["node_modules/agent-bus/examples/ask.mjs", "echo", "Are you there?"];
  expect(run(project, process.execPath, example, access)).toContain("Are you there?");

  writeFileSync(join(project, "script.ts"), SCRIPT);
  run(project, resolve("node_modules/.bin/tsc"), ["--noEmit", "--strict", "--module", "nodenext", "script.ts"]);

  const demo = await started("demo", /(http:\/\/127\.0\.0\.1:\d+)/);
  expect(await (await fetch(`${demo}/health`)).json()).toMatchObject({ ok: true });
  return { packages: readdirSync(join(project, "node_modules")).filter((name) => !name.startsWith(".")) };
}
