import { expect, test } from "vitest";
import { HOUR, TOOLSETS } from "#kernel";
import { eventsAfter } from "#runtime";
import { startAssistant, startBus, until } from "#test";

const key = "readable_secrets";

async function startScanned() {
  const bus = await startBus({ toolsets: [...TOOLSETS] });
  const { owner } = bus;
  await owner.call("save_secret", { name: "deploy", value: "s3cr3t", hosts: ["example.com"] });
  return Object.assign(bus, {
    async scanWith(policy) {
      await owner.call("set_tool_policy", { name: "get_secret", policy });
      return owner.call("run_security_scan");
    },
    keysThatAre: async (status) =>
      (await owner.call("list_security_findings", { status })).findings.map((each) => each.key),
    reviews: async () => (await owner.call("needs_you")).reviews.filter(({ kind }) => kind === "security_finding"),
  });
}

test("a scan is a run with a step for each area, needs no model, and gives the same keys again", async () => {
  const { owner, app } = await startBus();
  expect(await owner.call("list_security_findings")).toMatchObject({ scan: null, scanned_at: null, findings: [] });

  const first = await owner.call("run_security_scan");
  const second = await owner.call("run_security_scan");

  expect(first.findings.map((each) => each.key)).toEqual(["outside_tool:http_request", "lone_administrator"]);
  expect(first).toMatchObject({ scan: { status: "done" }, open: { high: 0, medium: 1, low: 1 }, summary: null });
  expect(second.findings).toEqual(first.findings);
  const { run, trace } = await owner.call("get_run", { id: second.scan.run_id });
  expect(run).toMatchObject({ trigger: "security_scan", cost_usd: 0, text: "0 new findings, and 0 fixed." });
  expect(second.scan.steps).toEqual(trace.slice(0, -1).map(({ name }) => ({ name, done: true })));
  const events = await eventsAfter(app.services.db, 0, 200);
  expect(events.filter(({ type, subject }) => type === "run.stepped" && subject === run.id)).toHaveLength(trace.length);
  expect(events.filter(({ type }) => type === "finding.opened")).toHaveLength(2);
});

test("a model sums up the open findings once, and a scan does not depend on it", async () => {
  const { owner, model, reaches } = await startAssistant();
  async function summaryAfterScan() {
    expect((await owner.call("run_security_scan")).scan.status).toBe("done");
    await reaches((await owner.call("list_runs", { trigger: "security_summary" })).runs[0]);
    return (await owner.call("list_security_findings")).summary;
  }
  model.script({ status: 401 }, "Add a second administrator.");

  expect(await summaryAfterScan()).toBeNull();
  for (const _scan of [1, 2]) expect(await summaryAfterScan()).toMatchObject({ text: "Add a second administrator." });
  expect(model.requests).toHaveLength(2);
  const { findings } = await owner.call("list_security_findings");
  expect(model.heard()).toContain(findings[0].title);

  await owner.call("dismiss_security_finding", { key: findings[0].key });
  expect((await owner.call("list_security_findings")).summary).toBeNull();
});

test("a dismissal survives rescans and restarts, until its risk gets worse or comes back", async () => {
  const bus = await startScanned();
  const { owner, scanWith, keysThatAre } = bus;
  await scanWith("ask");
  await owner.call("dismiss_security_finding", { key, note: "A person is asked" });
  await owner.call("save_secret", { name: "other", value: "s3cr3t", hosts: ["example.com"] });
  await bus.restart();

  await scanWith("ask");
  expect((await owner.call("list_security_findings", { status: "dismissed" })).findings).toMatchObject([
    { key, note: "A person is asked", decided_by: "owner", title: expect.stringContaining("2 shared secrets") },
  ]);
  expect((await scanWith("on")).findings[0]).toMatchObject({ key, severity: "high", note: null });

  await owner.call("dismiss_security_finding", { key });
  await scanWith("off");
  expect(await keysThatAre("fixed")).toEqual([key]);
  expect(await owner.outcome("reopen_security_finding", { key })).toBe("conflict");
  await scanWith("on");
  expect(await keysThatAre("open")).toContain(key);
});

test("promoting files one idea, and the finding stays promoted", async () => {
  const { owner, scanWith, keysThatAre } = await startScanned();
  await scanWith("ask");

  const outcomes = await Promise.all([1, 2].map(() => owner.outcome("promote_security_finding", { key })));
  await scanWith("ask");

  expect(outcomes.sort()).toEqual(["conflict", "ok"]);
  const [finding] = (await owner.call("list_security_findings", { status: "promoted" })).findings;
  expect((await owner.call("list_feature_requests")).feature_requests).toMatchObject([
    { id: finding.feature_request_id, title: finding.title, status: "idea" },
  ]);
  await owner.call("reopen_security_finding", { key });
  expect(await keysThatAre("open")).toContain(key);
  expect(await owner.outcome("promote_security_finding", { key: "nothing" })).toBe("not_found");
});

test("a high finding waits in Needs you once, until it is decided or fixed", async () => {
  const { owner, scanWith, reviews, keysThatAre } = await startScanned();
  await scanWith("on");
  await scanWith("on");
  expect(await reviews()).toMatchObject([{ kind: "security_finding", subject: key, version: 1 }]);
  await scanWith("off");
  expect(await reviews()).toEqual([]);

  await scanWith("on");
  for (const [decision, status] of [
    ["dismiss", "dismissed"],
    ["promote", "promoted"],
  ]) {
    const [{ id, version }] = await reviews();
    await owner.call("decide_review", { id, version, decision });
    await scanWith("on");
    expect([await keysThatAre(status), await reviews()]).toEqual([[key], []]);
    await owner.call("reopen_security_finding", { key });
  }
});

test("only administrators scan and hear of findings, and only in a browser do they decide", async () => {
  const bus = await startScanned();
  const dana = await bus.addPerson("dana");
  const ownersKey = bus.withToken((await bus.admin("create_key", { agent: "owner" })).token);
  await bus.scanWith("on");

  for (const caller of [bus.codex, dana]) {
    for (const name of [
      "run_security_scan",
      "list_security_findings",
      "dismiss_security_finding",
      "promote_security_finding",
    ])
      expect(await caller.outcome(name, { key }), name).toBe("forbidden");
    expect(JSON.stringify(await caller.call("list_changes", { since: 0, limit: 100 }))).not.toMatch(/finding|security/);
  }
  expect((await ownersKey.call("run_security_scan")).open.high).toBe(1);
  expect(await ownersKey.outcome("dismiss_security_finding", { key })).toBe("forbidden");
  await expect(bus.admin("dismiss_security_finding", { key })).rejects.toMatchObject({ code: "forbidden" });
});

test("a schedule can run the scan, and what a webhook sets off gets only the counts", async () => {
  const bus = await startBus();
  const { owner } = bus;
  const scans = { name: "scan", action_type: "run_tool", action_config: { tool: "run_security_scan" } };
  const resultOf = ({ id }) =>
    until(async () => {
      const [firing] = (await owner.call("list_firings", { id })).firings;
      return firing?.status === "ok" && JSON.parse((await owner.call("get_firing", { id: firing.id })).result_json);
    });

  const schedule = await owner.call("create_schedule", { ...scans, interval_minutes: 60 });
  await bus.advance(HOUR);
  expect(await resultOf(schedule)).toMatchObject({ scan: { status: "done" }, findings: [{}, {}] });

  const webhook = await owner.call("create_webhook", scans);
  await fetch(webhook.details.url, { method: "POST", headers: { "content-type": "application/json" }, body: "{}" });
  expect(await resultOf(webhook)).toMatchObject({ open: { high: 1 }, findings: [] });
});
