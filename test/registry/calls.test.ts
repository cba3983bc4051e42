import { expect, test } from "vitest";
import { eventsAfter } from "#runtime";
import { headSeq } from "#storage";
import { startBus } from "#test";
import { PUBLIC_EVENTS, SAMPLES } from "./catalogue.ts";
import { OTHERS_WORDS, startScene } from "./scene.ts";

/** How a member reads an event's subject, by the prefix of its id. */
const READERS = {
  msg: (id) => ["get_message", { message_id: id }],
  thr: (id) => ["get_thread", { thread_id: id }],
  tsk: (id) => ["get_task", { id }],
  pln: (id) => ["get_plan", { id }],
  res: (id) => ["get_result", { id }],
};

const FENCED = /^--- BEGIN UNTRUSTED BODY ---$.*?^--- END UNTRUSTED BODY ---$/gms;

const stringsIn = (value) => (typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(stringsIn));

/** The strings of a result that no enclosing object marks as untrusted. */
const trustedStringsIn = (value) =>
  typeof value === "string" ? [value] : value?.untrusted ? [] : Object.values(value ?? {}).flatMap(trustedStringsIn);

test("every operation has a sample call in test/registry/samples", async () => {
  const { operations } = (await startBus({ agents: [] })).app.dispatcher;
  expect([...SAMPLES.keys()].sort()).toEqual(operations.map(({ name }) => name).sort());
});

test.each([...SAMPLES])("%s keeps the promises of every operation", async (name, sample) => {
  const scene = await startScene(sample.options);
  const { codex, claude, app } = scene;
  const { who, effect } = app.dispatcher.operations.find((operation) => operation.name === name);
  const outsider = await scene.register("outsider");
  const given = typeof sample.input === "function" ? await sample.input(scene) : sample.input;
  const input = effect === "read" ? given : { ...given, idempotency_key: "once" };

  async function call() {
    // Signed in afresh, because some operations end a session.
    const caller = who === "member" ? codex : await scene.signIn("owner");
    const since = await headSeq(app.services.db);
    const mcp = who === "member" ? (await caller.rpc("tools/call", { name, arguments: input })).result : undefined;
    const result = mcp?.structuredContent ?? (await caller.call(name, input));
    expect(result).toHaveProperty("unanswered");
    // Jobs act as the server, and may run at any time.
    const events = (await eventsAfter(app.services.db, since, 100)).filter(({ actor }) => actor !== "(server)");
    return { result, text: mcp?.content[0].text, events, since };
  }

  const { result, text, events, since } = await call();
  if (effect === "read") expect(events, "a read emits no event").toEqual([]);
  if (effect === "write") expect(events, "a write emits an event").not.toEqual([]);

  const prose = stringsIn(input).filter((value) => value.includes(" "));
  const recorded = JSON.stringify([events, scene.log]);
  for (const words of [...prose, OTHERS_WORDS])
    expect(recorded, "events and the log hold no text").not.toContain(words);

  if (text !== undefined) {
    expect(text.replace(FENCED, ""), "others' text is fenced").not.toContain(OTHERS_WORDS);
    expect(trustedStringsIn(result).join(), "others' text is marked").not.toContain(OTHERS_WORDS);
    const holdsOthersText = JSON.stringify(result).includes(OTHERS_WORDS);
    expect(text.includes(OTHERS_WORDS), "each form is complete alone").toBe(holdsOthersText);
    if (holdsOthersText) expect(result).toHaveProperty("notice");
  }

  if (effect !== "read") {
    const again = await call();
    expect(again.result, "a repeated call gives the first result").toEqual(result);
    expect(again.events, "a repeated call changes nothing").toEqual([]);
    for (const member of [outsider, codex, claude]) await expectToHearOnlyWhatItMayRead(member, since, outsider);
  }
});

async function expectToHearOnlyWhatItMayRead(member, since, outsider) {
  // A member whom the call revoked hears nothing.
  const { result } = await member.attempt("list_changes", { since, limit: 100 });
  for (const { type, subject, data } of result?.events ?? []) {
    const isLiveItem = data.item_type && !/\.(archived|deleted)$/.test(type);
    const reader = isLiveItem ? (id) => ["get_item", { id }] : READERS[subject.split("_")[0]];
    if (reader) expect(await member.outcome(...reader(subject)), `the subject of ${type}`).toBe("ok");
    else if (member === outsider) expect(PUBLIC_EVENTS, "events that an outsider may hear").toContain(type);
  }
}
