import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, readlinkSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { findProgram, runCli, scratchFolder, startBus, suiteNeeding } from "#test";

function write(file, content, mode = 0o644) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content, { mode });
}

/** A bus, a repository named shop with one commit, and a home in which codex and claude are connected. */
async function startShop(types = { codex: "codex", claude: "claude-code" }) {
  const bus = await startBus({ agents: ["codex", "claude", "grok"] });
  const home = realpathSync(scratchFolder());
  const shop = join(home, "shop");
  for (const [agent, type] of Object.entries(types)) {
    const connection = { type, url: bus.url, key: bus[agent].token, isRemote: false };
    write(join(home, ".config/agent-bus/agents", agent, "connection.json"), JSON.stringify(connection));
  }
  write(join(home, ".gitconfig"), "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n");

  /** Not a synchronous call: the bus that the hook asks runs in this process. */
  async function sh(cwd, line, { env = {}, input = "" } = {}) {
    const child = spawn("sh", ["-c", line], { cwd, env: { PATH: process.env.PATH, HOME: home, ...env } });
    child.stdin.on("error", () => {}).end(input);
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    return { code, stdout, stderr };
  }
  let edits = 0;
  function commit(cwd, file, env = {}) {
    write(join(cwd, file), `edit ${++edits}\n`);
    return sh(cwd, "git add -A && git commit -qm edit || { git reset -q --hard; exit 1; }", { env });
  }
  await sh(home, "git init -q shop");
  await commit(shop, "src/api.ts");
  const guard = (cwd, ...args) => runCli(["guard", ...args], { home, cwd });
  const reserve = (agent, paths, more = {}) => bus[agent].call("reserve_files", { project: "shop", paths, ...more });
  return { bus, home, shop, sh, commit, guard, reserve, hook: join(shop, ".git/hooks/pre-commit") };
}

suiteNeeding("git", findProgram("git"), "the guard", () => {
  test("stops a commit from a second worktree until the holder releases the file", async () => {
    const { bus, home, shop, sh, commit, guard, reserve } = await startShop();
    const second = join(home, "second tree");
    await sh(shop, 'git worktree add -q -b second "../second tree"');
    await guard(shop, "install", "--agent", "codex");
    expect((await guard(second, "install", "--agent", "claude", "--json")).json).toMatchObject({ project: "shop" });
    const [{ expires_at }] = (await reserve("codex", ["src/**"], { reason: "new routes" })).reservations;

    const stopped = await commit(second, "src/naïve file.ts");

    expect(stopped.code).toBe(1);
    expect(stopped.stderr).toContain(`"src/naïve file.ts" is held by codex until ${expires_at}`);
    expect(stopped.stderr).toContain("new routes");
    expect((await sh(second, "git rev-list --count HEAD")).stdout).toBe("1\n");
    expect((await sh(second, "git mv src/api.ts api.ts && git commit -qm move")).stderr).toContain("src/api.ts");
    await sh(second, "git reset -q --hard");
    expect(await commit(second, "README.md")).toMatchObject({ code: 0, stderr: "" });
    expect(await commit(shop, "src/api.ts")).toMatchObject({ code: 0, stderr: "" });

    // Merging the holder's own commit changes nothing of theirs.
    expect((await sh(second, "git merge -q --no-commit --no-ff main && git commit -qm merge")).code).toBe(0);
    await bus.codex.call("release_files", { project: "shop" });
    expect((await commit(second, "src/api.ts")).code).toBe(0);
  });

  test("knows a clone by its remote, and lets a commit through with a warning when the bus is down", async () => {
    const { bus, home, sh, commit, guard, reserve } = await startShop();
    const clone = join(home, "elsewhere");
    await sh(home, "git clone -q shop elsewhere");
    await sh(clone, "git remote set-url origin https://me:secret@git.example.com/Acme/shop.git");
    const { stdout } = await guard(clone, "install", "--agent", "claude");
    await reserve("codex", ["src/api.ts"], { project: "git@git.example.com:acme/shop" });

    expect(stdout).toContain("https://git.example.com/Acme/shop.git");
    expect((await commit(clone, "src/api.ts")).code).toBe(1);
    await bus.stop();
    expect(await commit(clone, "src/api.ts")).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/^warning: .*reached/),
    });
  });

  test("tells agents in one checkout apart by their key or client, and else stops what none may commit", async () => {
    const { bus, shop, commit, guard, reserve } = await startShop();
    await guard(shop, "install");
    await reserve("codex", ["src/"]);
    await reserve("grok", ["docs/"]);

    expect((await commit(shop, "src/a.ts", { CLAUDECODE: "1" })).code).toBe(1);
    expect((await commit(shop, "src/a.ts", { CODEX_THREAD_ID: "t" })).code).toBe(0);
    expect((await commit(shop, "src/a.ts")).code).toBe(0);
    expect((await commit(shop, "docs/a.md")).code).toBe(1);
    expect((await commit(shop, "docs/a.md", { AGENT_BUS_KEY: bus.grok.token, AGENT_BUS_URL: bus.url })).code).toBe(0);
  });

  test.each([
    [
      "a shell script",
      '#!/bin/sh -e\n# caf\u00e9\n[ "$(basename "$0")" = pre-commit ]\necho theirs >&2\n[ ! -e bad ]\n',
    ],
    [
      "another program",
      `#!${process.execPath}\nconsole.error("theirs");\nprocess.exitCode = +require("node:fs").existsSync("bad");\n`,
    ],
  ])("keeps a hook that is %s, and uninstalling leaves it as it was", async (_kind, script) => {
    const { shop, hook, commit, guard, reserve } = await startShop();
    write(hook, script, 0o755);
    await reserve("codex", ["src/"]);
    await guard(shop, "install", "--agent", "claude");
    const installed = readFileSync(hook, "utf8");
    await guard(shop, "install", "--agent", "claude");

    expect(readFileSync(hook, "utf8")).toBe(installed);
    expect(await commit(shop, "fine")).toMatchObject({ code: 0, stderr: "theirs\n" });
    expect(await commit(shop, "bad")).toMatchObject({ code: 1, stderr: "theirs\n" });
    expect((await commit(shop, "src/api.ts")).stderr).toContain("held by codex");
    await guard(shop, "uninstall");
    expect(readFileSync(hook, "utf8")).toBe(script);
    expect((await commit(shop, "src/api.ts")).code).toBe(0);
  });

  test("follows core.hooksPath, leaves a linked script untouched, and stops nothing once the program is gone", async () => {
    const { home, shop, sh, commit, guard, reserve } = await startShop();
    const [script, link] = [join(home, "lint.sh"), join(home, "hooks/pre-commit")];
    write(script, "#!/bin/sh\necho theirs >&2\n", 0o755);
    mkdirSync(dirname(link));
    symlinkSync(script, link);
    await sh(shop, "git config core.hooksPath ../hooks");
    await reserve("codex", ["src/"]);
    await guard(join(shop, "src"), "install", "--agent", "claude");

    expect(readFileSync(script, "utf8")).not.toContain("agent-bus");
    expect((await commit(shop, "src/api.ts")).code).toBe(1);
    await sh(shop, "git config agent-bus.guard ./moved-away");
    expect(await commit(shop, "src/api.ts")).toMatchObject({ code: 0, stderr: expect.stringContaining("theirs") });
    await guard(shop, "uninstall");
    expect(readlinkSync(link)).toBe(script);
  });

  const patch = (file) => ({
    command: `*** Begin Patch\n*** Add File: new.md\n+x\n*** Update File: ${file}\n*** End Patch`,
  });
  test.each([
    ["claude-code", ".claude/settings.json", "PreToolUse", "Write", (file) => ({ file_path: file })],
    ["codex", ".codex/hooks.json", "PreToolUse", "apply_patch", patch],
    ["gemini", ".gemini/settings.json", "BeforeTool", "replace", (file) => ({ file_path: file })],
    ["cursor", ".cursor/hooks.json", "preToolUse", "Write", (file) => ({ file_path: file })],
  ])("stops an edit in %s, beside the hooks that it had", async (type, settings, event, tool_name, inputFor) => {
    const { home, shop, sh, guard, reserve } = await startShop({ claude: type });
    const theirs = { matcher: "Bash", hooks: [{ type: "command", command: "true" }] };
    write(join(home, settings), JSON.stringify({ hooks: { [event]: [theirs] } }));
    await reserve("codex", ["src/"]);
    await guard(shop, "install");
    const [kept, ours] = JSON.parse(readFileSync(join(home, settings), "utf8")).hooks[event];
    const edit = (file) =>
      sh(home, (ours.hooks?.[0] ?? ours).command, {
        input: JSON.stringify({ cwd: shop, tool_name, tool_input: inputFor(file) }),
      });

    expect(kept).toEqual(theirs);
    expect(tool_name).toMatch(new RegExp(ours.matcher));
    expect(await edit("src/new/deep.ts")).toMatchObject({ code: 2, stderr: expect.stringContaining("held by codex") });
    expect(await edit(join(shop, "README.md"))).toEqual({ code: 0, stdout: "", stderr: "" });
  });

  test("answers Cursor in its own terms, and keeps quiet when Cursor runs Claude Code's hook", async () => {
    const { bus, home, shop, guard, reserve } = await startShop({ claude: "claude-code", grok: "cursor" });
    await reserve("codex", ["src/"]);
    await guard(shop, "install");
    const call = { cursor_version: "3", cwd: "", workspace_roots: [shop], tool_input: { file_path: "src/api.ts" } };
    const edit = async (agent) => {
      const { code, stdout } = await runCli(["guard", "edit", "--agent", agent], { home, input: JSON.stringify(call) });
      return [code, stdout && JSON.parse(stdout)];
    };

    const [own, borrowed] = await Promise.all([edit("grok"), edit("claude")]);
    expect(own).toMatchObject([2, { permission: "deny", agent_message: expect.stringContaining("held by codex") }]);
    expect(borrowed).toEqual([0, ""]);
    await bus.stop();
    expect(await edit("grok")).toEqual([0, { permission: "allow", user_message: expect.stringContaining("warning") }]);
  });

  test("checks an edit through a link, ignores unguarded repositories, and warns when the bus is down", async () => {
    const { bus, home, shop, sh, guard, reserve } = await startShop();
    await sh(home, "git clone -q shop unguarded && ln -s shop/src link");
    await reserve("codex", ["src/"]);
    await guard(shop, "install");
    const edit = (file_path) =>
      runCli(["guard", "edit", "--agent", "claude"], {
        home,
        input: JSON.stringify({ cwd: home, tool_input: { file_path } }),
      });

    expect((await edit("link/api.ts")).code).toBe(2);
    await bus.stop();
    expect(await edit("unguarded/src/api.ts")).toMatchObject({ code: 0, stdout: "" });
    const { code, stdout } = await edit("shop/src/api.ts");
    expect([code, JSON.parse(stdout).systemMessage]).toEqual([0, expect.stringContaining("cannot be reached")]);
  });

  test("says what is wrong, and changes nothing, when it cannot be installed", async () => {
    const { home, shop, hook, guard } = await startShop();
    const failure = (words) => ({ code: 1, stderr: expect.stringContaining(words) });
    write(join(home, ".claude/settings.json"), "{ not json");

    expect(await guard(home, "install")).toMatchObject(failure("not in a git working tree"));
    expect(await guard(shop, "install", "--agent", "grok")).toMatchObject(failure("connect grok"));
    expect(await guard(shop, "install")).toMatchObject(failure("settings.json"));
    expect([existsSync(hook), existsSync(join(home, ".codex"))]).toEqual([false, false]);
  });
});
