import { expect, test } from "vitest";
import { calls, draftOf, startAssistant, startBus, violates } from "#test";

const times = (factor) => `async function handler({ n }) { return n * ${factor}; }`;
const input_schema = { type: "object", properties: { n: { type: "number" } }, required: ["n"] };
const DOUBLE = { name: "double", description: "Doubles a number", source: times(2), input_schema };

async function startWithFunction() {
  const bus = await startAssistant();
  await bus.owner.call("save_function", DOUBLE);
  return bus;
}

test("a saved function is a tool at once, on every server and surface", async () => {
  const bus = await startWithFunction();
  const { codex, model } = bus;
  const second = (await bus.secondServer()).withToken(codex.token);

  const { tools } = (await second.rpc("tools/list")).result;
  expect(tools.find(({ name }) => name === "double")).toMatchObject({ inputSchema: input_schema });
  expect(await second.call("double", { n: "21" })).toMatchObject({ value: 42, untrusted: true });
  const steps = [
    { tool: "double", input: { n: 1 } },
    { tool: "double", input: { n: "{{prev.value}}" } },
  ];
  expect((await codex.over("rest").call("run_tool", { steps })).result.value).toBe(4);
  model.script(calls("double", { n: 4 }));
  await bus.ask(codex, "Double four");
  expect(model.results()[0]).toContain("value=8");

  expect(await codex.outcome("double", { n: "many" })).toBe("invalid");
  const plain = await bus.register("plain", { toolsets: ["bus", "workspace"] });
  expect(await plain.outcome("run_tool", { tool: "double", input: { n: 1 } })).toBe("forbidden");
});

test("ask first holds for a function, also in a chain and after a new version", async () => {
  const { owner, codex } = await startWithFunction();
  await owner.call("set_tool_policy", { name: "double", policy: "ask" });
  await owner.call("save_function", { ...DOUBLE, source: times(3) });

  expect(await codex.outcome("double", { n: 2 })).toBe("paused");
  expect(await codex.outcome("run_tool", { tool: "double", input: { n: 2 } })).toBe("paused");
  const [{ id, version }] = (await owner.call("needs_you")).reviews;
  await owner.call("decide_review", { id, version, decision: "allow" });

  expect(await codex.outcome("double", { n: 5 })).toBe("paused");
  expect((await codex.call("double", { n: 2 })).value).toBe(6);
  expect(await codex.outcome("double", { n: 2 })).toBe("paused");

  await owner.call("delete_function", { name: "double" });
  expect(await codex.outcome("double", { n: 2 })).toBe("not_found");
  expect((await owner.call("save_function", DOUBLE)).version).toBe(1);
  expect(await codex.outcome("double", { n: 2 })).toBe("ok");
});

test("versions are kept, an earlier one can be restored, and a stale save is refused", async () => {
  const { owner, codex } = await startWithFunction();
  const edit = { name: "double", description: "Triples", source: times(3) };
  await owner.call("save_function", { ...edit, expected_version: 1 });
  expect((await codex.call("double", { n: 1 })).value).toBe(3);
  for (const expected_version of [0, 1])
    expect(await owner.outcome("save_function", { ...DOUBLE, expected_version })).toBe("conflict");

  await owner.call("restore_function", { name: "double", version: 1 });

  expect((await codex.call("double", { n: 1 })).value).toBe(2);
  expect(await owner.call("get_function", { name: "double", version: 2 })).toMatchObject({
    ...{ ...edit, input_schema },
    versions: [{ version: 3, restored_from: 1, saved_by: "owner" }, { version: 2 }, { version: 1 }],
  });
  expect((await owner.call("list_functions")).functions).toMatchObject([{ version: 3, calls_out: false }]);
  expect(await owner.outcome("restore_function", { name: "double", version: 9 })).toBe("not_found");
});

test("a function that could not work, or would hide a tool, is refused with the reason", async () => {
  const { owner } = await startWithFunction();
  const url = "https://example.com";
  await owner.call("create_http_tool", { name: "weather", description: "Gives the forecast", url });
  const save = async (more) => (await owner.send("POST", "/chat/api/functions", { ...DOUBLE, ...more })).json();

  for (const name of ["weather", "send", "web_search"]) expect((await save({ name })).error).toBe("conflict");
  expect(await owner.outcome("create_http_tool", { name: "double", description: "Again", url })).toBe("conflict");
  expect((await save({ source: "async function handler() {\n  return 1 +;\n}" })).quoted).toMatch(/SyntaxError.*:2/s);
  expect((await save({ source: "function other() {}" })).detail).toContain("does not define async function handler");
  expect((await save({ source: "x".repeat(50_001) })).error).toBe("too_long");
  expect((await save({ input_schema: { properties: { n: { type: "colour" } } } })).detail).toContain("input_schema");
  expect((await save({ input_schema: { properties: { n: { pattern: "(a+)+$" } } } })).detail).toContain("pattern");
  const cycle = { properties: { n: { $ref: "#/$defs/n" } }, $defs: { n: { $ref: "#/$defs/n" } } };
  expect((await save({ input_schema: cycle })).detail).toContain("may not use");
  expect((await owner.call("list_functions")).functions).toMatchObject([{ name: "double", version: 1 }]);
});

async function draft(bus, turn, brief = { request: "Double a number" }) {
  bus.model.script(turn);
  const run = await bus.reaches(await bus.owner.call("draft_function", brief));
  return { run, draft: (await bus.owner.attempt("get_function_draft", { id: run.id })).result };
}

test("a model's draft passes the guardrails, and is no tool until it is saved", async () => {
  const bus = await startAssistant();
  const { owner, codex, model } = bus;
  await owner.call("save_guardrail", { name: "maths", title: "Maths", instructions: "It multiplies", action: "flag" });
  model.verdict = violates("maths");

  const made = await draft(bus, draftOf(times(2)), { request: "Make it double", source: times(7) });

  expect(model.heard()).toContain("n * 7");
  expect(JSON.stringify(model.screenings)).toContain("n * 2");
  expect(made.draft).toMatchObject({ source: times(2), sample_input: { n: 21 }, flags: [{ title: "Maths" }] });
  expect(await codex.outcome("double", { n: 1 })).toBe("not_found");
  expect((await owner.call("try_function", { ...made.draft, input: made.draft.sample_input })).value).toBe(42);
  const saved = await owner.call("save_function", { ...made.draft, draft_id: made.run.id });
  expect(saved.request).toBe("Make it double");
  expect((await codex.call("double", { n: 1 })).value).toBe(2);
});

test("an answer that cannot be used leaves no draft, and the run says why", async () => {
  const bus = await startAssistant();
  for (const [turn, why] of [
    ["I would rather not.", "does not hold"],
    [draftOf(times(2)).replace('"name"', "name"), "JSON"],
    [draftOf(times(2), { name: "two words" }), "name must start"],
    [draftOf("async function handler( {"), "SyntaxError"],
    [draftOf("async function handler() { return process.env.KEY; }"), "uses process.env"],
  ]) {
    const { run, draft: kept } = await draft(bus, turn);
    expect([run.status, kept]).toEqual(["failed", undefined]);
    expect(run.error).toMatch(new RegExp(`nothing has changed.*${why}`));
  }
});

test("code that a guardrail blocks, or that the guardrails cannot check, leaves no draft", async () => {
  const bus = await startAssistant();
  for (const [verdict, reason] of [
    [violates("(generated code)"), "blocked"],
    [violates("prompt-injection"), "blocked"],
    ["Looks fine to me", "model"],
  ]) {
    bus.model.verdict = verdict;
    expect(await draft(bus, draftOf(times(2)))).toMatchObject({ run: { status: "failed", reason }, draft: undefined });
  }
});

test("without a model, a draft is refused at once and a function can still be written", async () => {
  const { owner } = await startBus();
  expect((await owner.attempt("draft_function", { request: "Double it" })).detail).toMatch(/model/);
  expect((await owner.call("try_function", { source: times(2), input: { n: 2 } })).value).toBe(4);
});
