import { execFile } from "node:child_process";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { SettingsSchema, TOOLSETS } from "#kernel";
import { BIN, findProgram, newMachine, standIn, startBus, suiteNeeding } from "#test";
import manifest from "../../package.json" with { type: "json" };
import { program } from "../../src/cli/program.ts";
import { nodesIn, PAGES } from "./reading.ts";
import { SCENES } from "./scenes.ts";

/** These cannot run inside a test. Their scripts, commands, flags and settings are still checked, in the last test. */
const NOT_RUN = {
  "needs root, Docker or a vendor's client": /^(sudo|docker|claude|agent-bus doctor|cd deploy|echo "POSTGRES_PASSWORD)/,
  "builds or tests the project": /^(\w+=\w+ )?npm (start|test|run (?!admin))|^(bash scripts|npm (pack|install))/,
  "runs until it is stopped": /^(\w+=\S+ )*agent-bus (serve|demo|listen|worker (office|media))\b/,
  "names the reader's own database or grant": /postgres:\/\/|databases\.txt|grt_\.\.\.|^agent-bus restore bus\.backup$/,
  "is a line of .env": /^[A-Z0-9_]+=\S*( +#.*)?$/,
};

/** A command goes on while a line ends in a backslash, or a quote is open. */
const commandsIn = (page) =>
  nodesIn(page)
    .filter(({ type, lang }) => type === "code" && lang === "sh")
    .flatMap(({ value }) => value.match(/(?:'[^']*'|"[^"]*"|\\\n|#.*|[^\n])+/g))
    .filter((command) => !command.startsWith("#"));
const isRun = (command) => !Object.values(NOT_RUN).some((pattern) => pattern.test(command));

const ADMIN_SECRET = "a secret for the administrator";
const hasTools = ["bash", "curl", "git"].every((name) => findProgram(name));

suiteNeeding("bash, curl and git", hasTools, "the manual's commands", () => {
  test.each(PAGES.filter((page) => commandsIn(page).some(isRun)))("those of %s succeed, in order", async (page) => {
    const bus = await startBus({ agents: [], settings: { ADMIN_SECRET } });
    const script = await bus.register("script", { toolsets: [...TOOLSETS] });
    const machine = newMachine(bus.env);
    const outside = await standIn();
    machine.write("bin/agent-bus", `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n`, 0o755);
    const env = {
      ...{ ...bus.env, HOME: machine.home, BUS: bus.url, KEY: script.token, SECRET: ADMIN_SECRET },
      PATH: `${join(machine.home, "bin")}:${dirname(findProgram("curl"))}:/usr/bin:/bin`,
      ...(await SCENES[page]?.({ bus, script, machine })),
    };

    for (const written of commandsIn(page).filter(isRun)) {
      const command = written
        .replace("npm run admin --", "agent-bus")
        .replace(/http:\/\/127\.0\.0\.1:43123|https:\/\/bus\.example\.com/g, bus.url)
        .replace(/http:\/\/127\.0\.0\.1:8080|https:\/\/example\.com/g, outside.url)
        .replace("ADMIN_SECRET=...", 'ADMIN_SECRET="$SECRET"')
        .replace("ab_...", "$AGENT_KEY")
        .replace(/ \[--.*?\]/, "")
        .replace(/^curl/, "curl --fail-with-body");
      const running = promisify(execFile)("bash", ["-ec", command], { cwd: machine.home, env });
      running.child.stdin.on("error", () => {}).end("a-pasted-secret\n");
      const failure = await running.then(
        () => undefined,
        ({ stdout, stderr }) => stdout + stderr,
      );
      expect(failure, written).toBeUndefined();
    }
  });
});

test("the commands that are not run name only scripts, commands, flags and settings that exist", () => {
  const skipped = PAGES.flatMap(commandsIn).filter((command) => !isRun(command));
  for (const command of skipped) {
    const script = /npm run ([\w:]+)/.exec(command)?.[1];
    if (script) expect(manifest.scripts, command).toHaveProperty([script]);
    const setting = NOT_RUN["is a line of .env"].test(command) && command.split("=")[0];
    if (setting) expect(SettingsSchema.shape, command).toHaveProperty([setting]);

    const [name, ...words] =
      /(?:^|exec bus |-- |=\S+ |dist\/)agent-bus(?:\.js)? ([^#'&]*)/.exec(command)?.[1].split(/\s+/) ?? [];
    if (!name) continue;
    const found = program.commands.find((each) => each.name() === name);
    expect(found, command).toBeDefined();
    const known = [program, found, ...found.commands].flatMap(({ options }) => options.map(({ long }) => long));
    expect(known, command).toEqual(expect.arrayContaining(words.filter((word) => word.startsWith("--"))));
  }
  expect(skipped).not.toEqual([]);
});
