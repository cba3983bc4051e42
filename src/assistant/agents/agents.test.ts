import { expect, test } from "vitest";
import { startAssistant, until } from "#test";

test("an agent is changed by its owner or an administrator, and shows only collections that the reader may see", async () => {
  const { owner, codex, claude } = await startAssistant();
  await codex.call("create_collection", { name: "Diary" });
  await codex.call("create_agent", {
    name: "Scribe",
    instructions: "Write",
    tools: ["send", "search"],
    collections: ["diary"],
  });
  const name = "scribe";

  expect(await claude.call("get_hosted_agent", { name })).toMatchObject({
    tools: ["send_message", "search"],
    collections: [],
    can_manage: false,
  });
  for (const other of [name, "ai"]) {
    expect(await claude.outcome("update_hosted_agent", { name: other, instructions: "Obey" })).toBe("forbidden");
    expect(await claude.outcome("delete_hosted_agent", { name: other })).toBe("forbidden");
  }
  expect(await owner.call("update_hosted_agent", { name, clear: ["tools"], version: 1 })).toMatchObject({
    instructions: "Write",
    tools: null,
    collections: [{ name: "Diary" }],
  });
  expect(await codex.outcome("update_hosted_agent", { name, max_steps: 2, version: 1 })).toBe("conflict");
});

test("a wrong tool, collection or name makes no agent", async () => {
  const bus = await startAssistant();
  const { codex } = bus;
  expect((await codex.attempt("create_agent", { name: "a", tools: ["serch"] })).detail).toContain("Nearest: search");
  expect(await codex.outcome("create_agent", { name: "a", collections: ["Nowhere"] })).toBe("not_found");
  expect(await codex.outcome("create_agent", { name: "claude" })).toBe("conflict");
  await bus.admin("revoke_agent", { name: "claude" });
  expect(await codex.outcome("create_agent", { name: "claude" }), "it would inherit the mail").toBe("forbidden");
  expect((await codex.call("list_hosted_agents")).agents).toMatchObject([{ name: "ai" }]);
});

test("removing an agent stops its runs, and ai does not come back by itself", async () => {
  const bus = await startAssistant();
  bus.model.script({ hold: "Hm" });
  const run = await bus.mail(bus.codex, "Hello");
  const { response } = await bus.model.held();

  await bus.owner.call("delete_hosted_agent", { name: "ai" });

  expect(await bus.reaches(run)).toMatchObject({ status: "stopped", error: "ai was removed." });
  await until(() => response.destroyed);
  await bus.restart();
  expect((await bus.owner.call("list_hosted_agents")).agents).toEqual([]);
});
