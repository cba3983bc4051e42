import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connectedDesk } from "./support/desk.ts";

test.each([
  ["claude", "Write", ["--permission-mode", "acceptEdits"]],
  ["gemini", "write_file", ["--approval-mode", "auto_edit"]],
])(
  "the guard keeps %s from writing a file that another agent holds, and from no other",
  async (client, tool, flags) => {
    const desk = await connectedDesk(client);
    execFileSync("git", ["init", "--quiet"], { cwd: desk.cwd, env: desk.env });
    await desk.agentBus("guard", "install");
    await desk.bus.asker.call("reserve_files", { project: "shop", paths: ["held.txt"] });
    const files = ["held.txt", "free.txt"].map((name) => join(desk.cwd, name));
    desk.model.forcedMoves = files.map((file_path) => ({
      tool,
      isBuiltIn: true,
      input: { file_path, content: "new" },
    }));

    await desk.run(client, "-p", "Write both files.", ...flags);

    expect(files.map(existsSync)).toEqual([false, true]);
    expect(desk.model.turns[1].latest).toContain("asker");
  },
);
