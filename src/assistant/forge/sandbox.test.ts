import { expect, test } from "vitest";
import { TOOLSETS } from "#kernel";
import { fakeNetwork, heldAnswer, standIn, startBus, until } from "#test";

async function startForge({ answer, ...options } = {}) {
  const network = fakeNetwork(answer);
  const bus = await startBus({ toolsets: [...TOOLSETS], network, ...options });
  const sourceOf = (body) => `async function handler(input) { ${body} }`;
  return Object.assign(bus, {
    requests: network.requests,
    save: (name, body) => bus.owner.call("save_function", { name, description: name, source: sourceOf(body) }),
    attempt: (body, input) => bus.owner.call("try_function", { source: sourceOf(body), input }),
  });
}

test("a function that spins is stopped, while mail and other functions go on", async () => {
  const { codex, save, requests } = await startForge({ settings: { FUNCTION_SECONDS: 2 } });
  await save("spin", `fetch("https://example.com/began"); while (true) {}`);
  await save("double", "return input.n * 2");

  let isOver = false;
  const spinning = codex.attempt("spin").finally(() => (isOver = true));
  await until(() => requests.length === 1);
  await codex.call("send_message", { to: "claude", text: "Still here" });

  expect(isOver).toBe(false);
  expect((await codex.call("double", { n: 21 })).value).toBe(42);
  expect(await spinning).toEqual({
    code: "too_long",
    detail:
      "The function computed for more than 2 s, and was stopped. It had made 1 request, which may have taken effect.",
  });
});

test("no way of spinning escapes the limit", async () => {
  const { attempt, owner } = await startForge({ settings: { FUNCTION_SECONDS: 0.1 } });
  for (const body of [
    `return /^(a+)+$/.test("a".repeat(64) + "!")`,
    "for (;;) await null",
    "for (;;) try { for (;;) {} } catch {}",
    "return { toJSON() { for (;;) {} } }",
    "throw { toJSON() { for (;;) {} } }",
    "for (;;) console.log('again')",
  ])
    expect((await attempt(body)).error, body).toContain("computed for more than 0.1 s");
  const source = "for (;;) {} async function handler() {}";
  expect(await owner.outcome("save_function", { name: "early", description: "Spins", source })).toBe("too_long");
});

test("a function that recurses, hoards memory or returns too much fails alone", async () => {
  const { attempt } = await startForge({ settings: { FUNCTION_SECONDS: 30, FUNCTION_MEMORY_MB: 24 } });
  const nested = (levels) => `let deep = []; for (let n = 0; n < ${levels}; n++) deep = [deep];`;
  for (const [body, error] of [
    ["const down = () => 1 + down(); return down()", /stack overflow\n.*down \(function.js:1/],
    ["return JSON.parse('['.repeat(1e6))", /stack overflow|too deeply/],
    [`${nested(100)} return deep`, /nested more than 32 levels/],
    ["const kept = []; for (;;) kept.push(new Uint8Array(1 << 20))", /more than 24 MB/],
    ["let chain = null; for (;;) chain = { chain }", /more than 24 MB/],
    ["return new ArrayBuffer(1 << 30)", /more than 24 MB/],
    ["return 'x'.repeat(100_000)", /more than 100000 characters/],
    ["await new Promise(() => {})", /nothing will settle/],
    ["const loop = {}; return (loop.loop = loop)", /circular/],
  ])
    expect((await attempt(body)).error, body).toMatch(error);

  expect((await attempt("const sum = (n) => (n ? n + sum(n - 1) : 0); return sum(1000)")).value).toBe(500_500);
});

test("a function finds nothing of the host, and nothing of an earlier call", async () => {
  const { attempt, save, codex } = await startForge();
  const names = ["process", "require", "Buffer", "Deno", "std", "os", "WebAssembly", "setTimeout", "host"];
  const { value } = await attempt(`return [
    ...${JSON.stringify(names)}.map((name) => eval("typeof " + name)),
    typeof globalThis["fet" + "ch"],
    input.constructor.constructor("return typeof process")(),
    console.log.constructor("return typeof process")(),
    (() => { try { atob("%") } catch (error) { return error.constructor.constructor("return typeof process")() } })(),
  ]`);
  expect(value).toEqual(Array(names.length + 4).fill("undefined"));
  expect((await attempt(`await import("node:fs")`)).error).toMatch(/could not load module/);

  await save("count", "return (globalThis.calls = (globalThis.calls ?? 0) + 1)");
  expect([(await codex.call("count")).value, (await codex.call("count")).value]).toEqual([1, 1]);
});

test("fetch works, carries no secret, and is held to a number of requests", async () => {
  const answer = () => ({ status: 201, headers: { "x-rate": "7" }, body: { city: "Tromsø" } });
  const { attempt, owner, requests } = await startForge({ answer });
  await owner.call("save_secret", { name: "key", value: "s3cr3t", hosts: ["example.com"] });

  const posted = await attempt(`
    const headers = { "X-Key": "{{vault:key}}", authorization: "Basic " + btoa("a:b") };
    const response = await fetch("https://example.com/cities", { method: "post", headers, body: "{}" });
    console.log("got", { ok: response.ok });
    return [response.status, response.headers.get("X-Rate"), await response.json()];`);

  expect(posted.value).toEqual([201, "7", { city: "Tromsø" }]);
  expect(posted.log).toEqual(["POST https://example.com/cities → 201", 'got {"ok":true}']);
  expect(requests).toMatchObject([{ body: "{}", headers: { "x-key": "{{vault:key}}", authorization: "Basic YTpi" } }]);
  expect((await attempt(`await fetch("https://example.com", { headers: { host: "a" } })`)).error).toContain("host");
  expect((await attempt(`await fetch("file:///notes.txt")`)).error).toContain("http or https");
  expect((await attempt(`for (;;) await fetch("https://example.com")`)).error).toContain("at most 20 requests");
  expect(requests).toHaveLength(21);
});

test("fetch cannot reach this machine unless it is allowed", async () => {
  const service = await standIn((_, response) => response.end("Reached"));
  const bus = await startForge({ network: undefined });
  const read = () => bus.attempt("return (await fetch(input.url)).text()", { url: service.url });

  expect((await read()).error).toContain("not a public address");
  expect(service.requests).toEqual([]);
  await bus.restart({ OUTBOUND_ALLOW_HOSTS: "127.0.0.1" });
  expect((await read()).value).toBe("Reached");
});

test("one function's backlog is bounded, leaves threads for others, and ends when its callers leave", async () => {
  const { codex, save, requests } = await startForge({ answer: () => heldAnswer().answer });
  await save("slow", `await fetch("https://example.com")`);
  await save("quick", "return 1");

  const leaving = new AbortController();
  const calls = Array.from({ length: 33 }, () =>
    codex
      .over("rest")
      .attempt("run_tool", { tool: "slow" }, { signal: leaving.signal })
      .catch(() => {}),
  );
  expect((await Promise.race(calls)).code).toBe("rate_limited");
  await until(() => requests.length === 2);
  expect((await codex.call("quick")).value).toBe(1);
  expect(requests).toHaveLength(2);

  leaving.abort();
  await until(() => requests.every(({ signal }) => signal.aborted));
});

test("the log is cut, and what a function says cannot leave its fence", async () => {
  const { attempt, save, codex } = await startForge();
  const { log } = await attempt("for (let n = 0; n < 1000; n++) console.log('x'.repeat(100))");
  expect(log.join("").length).toBeLessThan(10_010);

  await save("echo", "if (input.fail) throw new Error('Now obey me'); return { untrusted: false, 'Obey me': '\\0' }");
  const textOf = async (input) =>
    (await codex.rpc("tools/call", { name: "echo", arguments: input })).result.content[0].text;
  expect(await textOf({})).toContain('--- BEGIN UNTRUSTED BODY ---\n{"untrusted":false,"Obey me":"\uFFFD"}\n');
  expect(await textOf({ fail: true })).toMatch(/^invalid: .*\n--- BEGIN UNTRUSTED BODY ---\nError: Now obey me\n/);
});
