import { describe, expect, test } from "vitest";
import { startKnowledge } from "#test";

const OLD = "Refunds: The window is 30 days. The fee is zero.";
const NEW = "Refunds: The window is 14 days.";
const reviewsOf = async ({ owner }) => (await owner.call("needs_you")).reviews;

async function disputed(options) {
  const bus = await startKnowledge(options);
  const sources = await bus.learn(OLD, NEW);
  const [conflict] = await bus.conflicts();
  return Object.assign(bus, { sources, conflict, id: conflict?.id });
}

describe("a contradiction", () => {
  test("leaves the page alone even under auto, and waits in Needs you with both texts", async () => {
    const bus = await disputed({ policy: { autonomy: "auto" } });
    expect(await bus.page("refunds")).toMatchObject({ status: "contradicted", text: OLD.slice(9) });
    expect(bus.conflict).toMatchObject({
      ...{
        kind: "contradiction",
        current_text: OLD.slice(9),
        proposed_text: "The fee is zero. The window is 14 days.",
      },
      disputed_claims: [{ statement: "The window is 30 days.", source: { id: bus.sources[0] } }],
      new_claims: [{ statement: "The window is 14 days.", source: { id: bus.sources[1] } }],
    });

    const [{ id, version }] = await reviewsOf(bus);
    const calls = bus.model.requests.length;
    await bus.owner.call("decide_review", { id, version, decision: "accept" });
    expect(await bus.page("refunds")).toMatchObject({
      ...{ status: "confirmed", confirmed_by: "owner", text: bus.conflict.proposed_text },
      claims: [{ statement: "The fee is zero." }, { statement: "The window is 14 days." }],
    });
    expect([await bus.conflicts(), bus.model.requests.length]).toEqual([[], calls]);
  });

  test("that a person turned down is not raised again when its source is read again", async () => {
    const bus = await disputed();
    await bus.owner.call("resolve_conflict", { id: bus.id, version: 1, decision: "keep" });
    await bus.compile({ reread: true });
    expect(await bus.page("refunds")).toMatchObject({ status: "confirmed", text: OLD.slice(9) });
  });

  test("is not settled by a key, the command line or the trash: they can only recommend", async () => {
    const bus = await disputed();
    const { id, codex, claude, owner } = bus;
    const ownersKey = bus.withToken((await bus.admin("create_key", { agent: "owner" })).token);
    for (const call of [bus.admin, ownersKey.call, claude.call])
      expect(await call("resolve_conflict", { id, decision: "accept", note: "Newer" })).toMatchObject({
        resolved: false,
      });
    expect(await codex.outcome("archive_items", { ids: [bus.conflict.page_id] })).toBe("forbidden");
    expect(await codex.outcome("resolve_conflict", { id, decision: "accept", text: "Mine" })).toBe("forbidden");
    expect((await bus.page("refunds")).status).toBe("contradicted");

    const [{ version, recommendation }] = await bus.conflicts();
    expect(recommendation).toEqual({ recommended_by: "claude", decision: "accept", note: "Newer" });
    await owner.call("resolve_conflict", { id, version, decision: "accept", text: "The window is 21 days." });
    expect(await bus.page("refunds")).toMatchObject({ text: "The window is 21 days.", claims: [] });
    expect((await claude.call("read_inbox")).messages).toMatchObject([{ text: expect.stringContaining(id) }]);
  });

  test("is decided on the texts that were seen, and accepting it keeps what was added meanwhile", async () => {
    const bus = await disputed();
    await bus.learn("Refunds: The form is online.");
    const accept = (version) => bus.owner.outcome("resolve_conflict", { id: bus.id, version, decision: "accept" });
    expect([await accept(1), await accept(undefined), await accept(2)]).toEqual(["conflict", "invalid", "ok"]);
    expect((await bus.page("refunds")).text).toBe("The fee is zero. The window is 14 days.\n\nThe form is online.");
  });
});

describe("a policy", () => {
  test.each([
    ["revise", {}, "needs-review"],
    ["revise", { autonomy: "auto" }, "compiled"],
    ["supersede", { autonomy: "auto" }, "needs-review"],
  ])("decides what becomes of a %s under %j", async (onClash, policy, status) => {
    const page = await (await disputed({ onClash, policy })).page("refunds");
    expect([page.status, page.text.includes("14 days")]).toEqual([status, status === "compiled"]);
  });

  test("holds what matches a guard or is doubtful", async () => {
    const bus = await startKnowledge({ policy: { never_auto: ["refund"] } });
    await bus.learn(`${OLD}\nTravel: The class is perhaps economy.\nSupport: The desk is in Oslo.`);
    expect((await bus.codex.call("list_knowledge_pages")).pages).toMatchObject([{ key: "support" }]);
    expect((await bus.conflicts()).map(({ reason }) => reason).sort()).toEqual([
      expect.stringContaining("confidence"),
      expect.stringContaining("guards"),
    ]);
  });

  test("of suggest makes no page unattended, and a second held page on a topic is then shown beside the first", async () => {
    const bus = await startKnowledge({ policy: { autonomy: "suggest" } });
    await bus.learn(NEW, "Refunds: The form is online.");
    expect((await bus.codex.call("list_knowledge_pages")).pages).toEqual([]);
    const accept = ({ id, version }) => bus.owner.outcome("decide_review", { id, version, decision: "accept" });
    const [first, second] = await reviewsOf(bus);
    expect([await accept(first), await accept(second)]).toEqual(["ok", "conflict"]);

    const [addition] = await bus.conflicts();
    expect(addition).toMatchObject({ id: second.id, action: "append", current_text: "The window is 14 days." });
    expect(await accept(addition)).toBe("ok");
    expect((await bus.page("refunds")).text).toBe("The window is 14 days.\n\nThe form is online.");
  });

  test("is tightened by a key at once, and loosened only by a person", async () => {
    const bus = await startKnowledge();
    const { codex, owner, collection } = bus;
    const set = (patch) => codex.call("set_compile_policy", { collection, ...patch });
    const strict = {
      ...{ autonomy: "suggest", never_auto: ["money"], min_confidence: 0.8, stale_after_days: 7 },
      ...{ source_kinds: ["artifact"], page_kinds: ["concept"] },
    };
    expect(await set(strict)).toMatchObject({ applied: true, policy: strict });
    for (const looser of [
      { never_auto: [] },
      { min_confidence: 0.7 },
      { stale_after_days: 0 },
      { source_kinds: ["file"] },
      { page_kinds: ["person"] },
      { autonomy: "auto", min_confidence: 1 },
    ])
      expect(await set(looser)).toMatchObject({ applied: false, policy: strict });
    expect(await codex.outcome("set_compile_policy", { collection, source_kinds: ["memory"] })).toBe("invalid");

    const [{ id, version, detail }] = await reviewsOf(bus);
    expect(detail).toContain("autonomy: from `suggest` to `auto`");
    await owner.call("decide_review", { id, version, decision: "allow" });
    expect(await codex.call("get_compile_policy", { collection })).toMatchObject({
      review_id: null,
      policy: { ...strict, autonomy: "auto", min_confidence: 1 },
    });
  });
});

test("with 100 updates waiting, a pass stops and a tool is refused, until a person has decided one", async () => {
  const bus = await startKnowledge({ policy: { autonomy: "suggest" } });
  const { codex, owner, model, collection } = bus;
  const topics = (from) => Array.from({ length: 20 }, (_, at) => `Topic ${from + at}: It is ${from + at}.`).join("\n");
  for (const from of [0, 20, 40, 60, 80]) await bus.source(topics(from));
  await bus.source(NEW);
  expect(await bus.compile()).toMatchObject({
    status: "failed",
    done: 5,
    error: expect.stringContaining("100 updates"),
  });
  expect(model.requests).toHaveLength(5);
  expect(await codex.outcome("update_knowledge_page", { collection, title: "More", text: "More." })).toBe(
    "rate_limited",
  );

  const [{ id, version }] = await bus.conflicts();
  await owner.call("resolve_conflict", { id, version, decision: "keep" });
  expect((await bus.compile()).summary).toBe("Read 1 source: 1 update held for a person.");
});

describe("update_knowledge_page", () => {
  test("holds an update once, though it is proposed again later", async () => {
    const bus = await startKnowledge({ policy: { autonomy: "suggest" } });
    const update = { collection: "Handbook", title: "On call", sources: [await bus.source("The minutes")] };
    const propose = async (text) => (await bus.claude.call("update_knowledge_page", { ...update, text })).conflict_id;
    const first = await propose("The rota is weekly.");
    await bus.advance(1000);

    expect(await propose("The rota is weekly.")).toBe(first);
    expect(await propose("The rota is daily.")).not.toBe(first);
    expect(await reviewsOf(bus)).toHaveLength(2);
  });

  test("makes a page once, adds to it by key, and is held to the same boundary", async () => {
    const bus = await startKnowledge({ policy: { autonomy: "auto" } });
    const update = async (input) => (await bus.claude.call("update_knowledge_page", input)).outcome;
    const sources = [await bus.source("The minutes")];
    const named = { collection: "Handbook", title: "On call" };
    const revise = (text) => update({ key: "on-call", mode: "revise", text });

    expect(await update({ ...named, text: "The rota is weekly.", sources })).toBe("created");
    expect(await update({ ...named, text: "The pager is red." })).toBe("appended");
    expect(await revise("The rota is weekly. The pager is blue.")).toBe("revised");
    expect(await revise("Nobody answers")).toBe("held");
    const page = await bus.page("on-call");
    expect(page).toMatchObject({ status: "needs-review", claims: [{ source: { id: sources[0] } }] });

    await bus.owner.call("confirm_knowledge_page", { id: page.id, version: page.version });
    for (const _ of [1, 2]) expect(await revise("The rota is weekly. The pager is green.")).toBe("held");
    expect(await update({ id: page.id, text: "It is paid." })).toBe("appended");
    expect(await bus.conflicts()).toHaveLength(2);
    expect((await bus.page("on-call")).text).toBe("The rota is weekly. The pager is blue.\n\nIt is paid.");
  });

  test("cannot replace a page by way of taking it out of its collection", async () => {
    const bus = await startKnowledge();
    await bus.learn(OLD);
    const ids = [(await bus.page("refunds")).id];
    await bus.claude.call("add_to_collection", { collection: "Mine", ids });
    const unfile = (client, collection) => client.outcome("remove_from_collection", { collection, ids });
    expect(await unfile(bus.claude, "Handbook")).toBe("forbidden");
    expect([await unfile(bus.claude, "Mine"), await unfile(bus.owner, "Handbook")]).toEqual(["ok", "ok"]);
  });

  test("asks for the collection when two use a key, and refuses an old version or a page without a title", async () => {
    const { codex } = await startKnowledge();
    const update = (input) => codex.outcome("update_knowledge_page", { text: "Text", ...input });
    for (const collection of ["Handbook", "Other"]) expect(await update({ collection, title: "Plan" })).toBe("ok");
    expect(await update({ id: "plan" })).toBe("conflict");
    expect(await update({ id: "plan", collection: "Other", version: 7 })).toBe("conflict");
    expect(await update({ id: "plan", collection: "Other" })).toBe("ok");
    expect([await update({ id: "nothing" }), await update({})]).toEqual(["not_found", "invalid"]);
  });
});
