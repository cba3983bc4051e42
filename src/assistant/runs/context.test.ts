import { expect, test } from "vitest";
import { calls, startAssistant } from "#test";

const systemOf = (model) => model.requests.at(-1).messages[0].content;
const toolsOf = ({ tools }) => tools.map((tool) => tool.function.name);

test("a run is given the prompts, its instructions, a skill, collections, memory and the local time", async () => {
  const bus = await startAssistant();
  const { owner, codex, model } = bus;
  await owner.call("set_time_zone", { time_zone: "Asia/Tokyo" });
  await owner.call("save_prompt", { name: "tone", title: "Tone", text: "Write plain English." });
  await owner.call("create_artifact", { title: "Runbook", content: "Restart the walrus", collection: "Ops" });
  await owner.call("remember", { content: "Prefers tabs", key: "style" });
  await codex.call("remember", { content: "Prefers spaces" });
  await owner.call("create_agent", { name: "oncall", instructions: "Keep calm.", collections: ["Ops"] });
  await owner.call("create_skill", { name: "Haiku", instructions: "Answer in a word." });
  await owner.call("create_skill", { name: "Haiku poem", instructions: "Answer in three lines." });

  await bus.ask(owner, "/haiku poem about rain", { to: "oncall" });

  const parts = [
    "# How this workspace works",
    "artifact:save",
    "Write plain English.",
    "Keep calm.",
    "three lines",
    "Restart the walrus",
    "- style: Prefers tabs",
    "(Asia/Tokyo)",
  ];
  for (const part of parts) expect(systemOf(model)).toContain(part);
  expect(systemOf(model)).not.toContain("Prefers spaces");
});

test("an administrator rewrites, switches off and restores a built-in prompt", async () => {
  const { owner, model, ask } = await startAssistant();
  await owner.call("save_prompt", { name: "workspace", text: "We are a bakery." });
  expect(await owner.call("save_prompt", { name: "memory", enabled: false })).toMatchObject({ edited: false });
  await ask(owner, "Hello");
  expect(systemOf(model)).toContain("We are a bakery.");
  expect(systemOf(model)).not.toContain("# Memory");

  for (const name of ["workspace", "memory"]) await owner.call("delete_prompt", { name });
  await ask(owner, "Hello");
  expect(systemOf(model)).toMatch(/member of agent-bus.*# Memory/s);
  expect(await owner.outcome("save_prompt", { name: "empty" })).toBe("invalid");
});

test("a small window keeps the latest messages, and describes further tools on request", async () => {
  const { owner, model, ask } = await startAssistant({ settings: { LLM_CONTEXT_TOKENS: 8000 } });
  const { thread_id } = await ask(owner, `Oldest ${"word ".repeat(2000)}`);
  await ask(owner, `Newer ${"word ".repeat(1000)}`, { thread_id });
  model.requests.length = 0;
  model.script(
    calls("load_tools", { names: ["create_skill"] }),
    calls("create_skill", { name: "Brief", instructions: "Be brief" }),
  );

  await ask(owner, "Save a skill", { thread_id });

  const [first, second] = model.requests;
  expect(JSON.stringify(first).length).toBeLessThan(8000 * 3);
  expect(model.heard()).toContain("Newer");
  expect(model.heard()).not.toContain("Oldest");
  expect(toolsOf(first)).not.toContain("create_skill");
  expect(first.tools.at(-1).function.description).toContain("create_skill");
  expect(toolsOf(second)).toContain("create_skill");
  expect((await owner.call("list_skills")).skills).toMatchObject([{ name: "Brief" }]);
});
