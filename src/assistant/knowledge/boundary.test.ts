import fc from "fast-check";
import { expect, test } from "vitest";
import { compilerModel, deliver, does, startKnowledge, until } from "#test";
import { classifyUpdate } from "./boundary.ts";
import { PAGE_KINDS } from "./kind.ts";
import { fingerprintOf, keyOf } from "./words.ts";

const word = fc.constantFrom("refund", "fee", "client", "zero", "Oslo", "desk");
const text = fc.array(word, { minLength: 1, maxLength: 4 }).map((words) => words.join(" "));
const heading = fc.record({
  key: word,
  title: word,
  page_kind: fc.constantFrom(...PAGE_KINDS),
  labels: fc.array(word, { maxLength: 1 }),
});
const policy = fc.record({
  autonomy: fc.constantFrom("suggest", "guarded", "auto", "auto"),
  never_auto: fc.array(word, { maxLength: 1 }),
  min_confidence: fc.constantFrom(0, 0.6, 1),
});
const seldom = fc.constantFrom(false, false, false, true);
const update = fc.record({
  ...{ heading, text, contradicts: seldom, isFromOutside: seldom },
  action: fc.constantFrom("create", "append", "revise", "supersede"),
  confidence: fc.constantFrom(0, 0.6, 1),
});
const page = fc.record({ heading, text, isConfirmed: seldom, isContradicted: seldom, hasMovedOn: seldom });

test("under no policy is a page superseded, a confirmed page rewritten or a contradiction settled", () => {
  const applied = new Set();
  const property = fc.property(update, page, policy, (update, page, policy) => {
    const verdict = classifyUpdate(update, page, policy);
    expect(verdict === "contradiction").toBe(update.contradicts);
    if (verdict !== "apply") return;
    applied.add(update.action);
    expect(policy.autonomy).not.toBe("suggest");
    expect(update.confidence).toBeGreaterThanOrEqual(policy.min_confidence);
    for (const { title, labels } of [page.heading, update.heading])
      for (const guard of policy.never_auto) expect([title, ...labels]).not.toContain(guard);
    if (update.action !== "revise") return;
    expect([policy.autonomy, page.isConfirmed, page.isContradicted]).toEqual(["auto", false, false]);
    expect([update.isFromOutside, page.hasMovedOn]).toEqual([false, false]);
    expect(page.text.split(" ").some((each) => update.text.includes(each))).toBe(true);
  });
  fc.assert(property, { seed: 2026, numRuns: 5000 });
  expect([...applied].sort()).toEqual(["append", "create", "revise"]);
});

test("nor does any series of passes and tool calls do so, on a real server", async () => {
  const bus = await startKnowledge();
  const { codex, owner, model } = bus;
  const move = fc.record({
    kind: fc.constantFrom("revise", "supersede", "contradict", "append", "tool", "resolve", "confirm"),
    value: word,
  });
  const seen = new Set();
  let round = 0;

  const property = fc.asyncProperty(policy, fc.array(move, { minLength: 5, maxLength: 5 }), async (policy, moves) => {
    const collection = `Round ${++round}`;
    await codex.call("create_collection", { name: collection });
    const first = { collection, title: "Rules", text: "The rule is old. The place is here. The time is now." };
    const { page_id: id } = await codex.call("update_knowledge_page", first);
    await owner.call("set_compile_policy", { collection, ...policy });
    const open = async () => (await codex.call("list_conflicts", { page_id: id })).conflicts;

    for (const [at, { kind, value }] of moves.entries()) {
      const [before, waiting] = [await bus.page(id), await open()];
      const sentence = `The rule is ${value} ${at}.`;
      if (kind === "confirm") await owner.call("confirm_knowledge_page", { id, version: before.version });
      else if (kind === "tool")
        await codex.call("update_knowledge_page", {
          id,
          mode: "revise",
          text: before.text.replace(/The rule is .*?\./, sentence),
        });
      else if (kind === "resolve")
        for (const each of waiting) await codex.call("resolve_conflict", { id: each.id, decision: "accept" });
      else {
        model.otherwise = compilerModel({ onClash: kind });
        await bus.source(`Rules: ${sentence}`, { collection });
        expect((await bus.compile({ collection })).status).toBe("done");
      }

      const after = await bus.page(id);
      const isRewritten = !after.text.startsWith(before.text);
      seen.add(isRewritten ? "rewritten" : after.status);
      expect(after.text).toContain("The place is here.");
      if (before.human_confirmed || before.status === "contradicted") expect(isRewritten).toBe(false);
      if (kind === "supersede" || kind === "contradict") expect(after.text).toBe(before.text);
      if (kind === "contradict" || before.status === "contradicted") expect(after.status).toBe("contradicted");
      expect((await open()).map((each) => each.id)).toEqual(expect.arrayContaining(waiting.map((each) => each.id)));
    }
  });
  await fc.assert(property, { seed: 2026, numRuns: Number(process.env.PROPERTY_RUNS ?? 10), endOnFailure: true });
  expect([...seen]).toEqual(expect.arrayContaining(["rewritten", "contradicted", "needs-review"]));
});

test("a rewrite that a webhook sets off waits for a person, though a member's own would apply", async () => {
  const { codex, collection, page, conflicts } = await startKnowledge({ policy: { autonomy: "auto" } });
  const rule = (day) => `The office is shut on ${day}.`;
  const { page_id: id } = await codex.call("update_knowledge_page", {
    collection,
    title: "Rules",
    text: rule("Monday"),
  });
  const revise = (day) => ({ id, mode: "revise", text: rule(day) });
  expect(await codex.call("update_knowledge_page", revise("Friday"))).toMatchObject({ outcome: "revised" });
  const hook = await codex.call("create_webhook", does("run_tool", { tool: "update_knowledge_page" }));

  const firing = await deliver(hook, revise("Sunday"));
  await until(async () => (await codex.call("get_firing", { id: firing.id })).status === "ok");

  expect((await page(id)).text).toBe(rule("Friday"));
  expect(await conflicts()).toMatchObject([{ page_id: id }]);
});

test("keys and fingerprints ignore spelling, and keep what changes the meaning", () => {
  expect(["Refund Policy (EU)", "C++", "C#", "返金 規定"].map(keyOf)).toEqual([
    "refund-policy-eu",
    "c++",
    "c#",
    "返金-規定",
  ]);
  expect(fingerprintOf("The fee is $1.50.")).toBe(fingerprintOf("the  FEE is $1.50"));
  const fees = ["$1.50", "€1.50", "$150", "1.50", "-1.50", "1.50%"];
  expect(new Set(fees.map((fee) => fingerprintOf(`The fee is ${fee}`))).size).toBe(fees.length);
});
