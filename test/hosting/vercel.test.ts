import { fork } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import {
  clientFor,
  postgresSuite,
  queryPostgres,
  runCli,
  scratchDatabase,
  scratchFolder,
  sqlOn,
  texts,
  until,
} from "#test";

const CRON_SECRET = "a-secret-for-the-cron";
const VERCEL = JSON.parse(readFileSync("vercel.json", "utf8"));
/** Five seconds of a function's time are kept back, so this leaves a wait 300 ms. */
const NEARLY_OVER = { headers: { "x-function-ms": "5300" } };

async function instance(env) {
  const options = { env: { ...env, TMPDIR: scratchFolder() }, execArgv: [], silent: true };
  const child = fork(new URL("vercel-host.mjs", import.meta.url), options);
  onTestFinished(() => child.kill("SIGKILL"));
  const host = { url: `http://127.0.0.1:${(await once(child, "message"))[0]}`, log: "" };
  child.stderr.on("data", (chunk) => {
    host.log += chunk;
  });
  return Object.assign(host, {
    /** Resolves once all that was given to `waitUntil` is done, to how many pieces that was. */
    settle: async () => (await once(child.send("settle") && child, "message"))[0],
  });
}

async function deploy(settings = {}) {
  const env = {
    DATABASE_URL: await scratchDatabase(),
    AGENT_BUS_SEALING_KEY: "k".repeat(32),
    VERCEL_PROJECT_PRODUCTION_URL: "bus.example.com",
    CRON_SECRET,
    ...settings,
  };
  const register = async (name) => (await runCli(["register", "--name", name, "--json"], { env })).json;
  const [host, ...keys] = await Promise.all([instance(env), register("codex"), register("claude")]);
  const [codex, claude] = keys.map((key) => clientFor(host, key));
  return { env, host, codex, claude };
}

test("without a database the function answers 503, and only its log says why", async () => {
  const host = await instance({});
  const health = await fetch(`${host.url}/health`);
  expect([health.status, await health.json()]).toEqual([503, { ok: false, service: "agent-bus", database: "down" }]);
  expect(await (await fetch(`${host.url}/api/inbox`)).json()).toMatchObject({ error: "unavailable" });
  await until(() => host.log.includes("DATABASE_URL must be set"));
});

postgresSuite("the Vercel entry point", () => {
  test("a send to one instance ends a wait on another, and URLs use the project's domain", async () => {
    const { env, host, codex, claude } = await deploy();
    const elsewhere = clientFor(await instance(env), claude);
    const { cursor } = await elsewhere.call("read_inbox");
    const waiting = elsewhere.call("wait_for_messages", { since: cursor });
    await codex.call("send_message", { to: "claude", text: "hello" });
    expect(texts(await waiting)).toEqual(["hello"]);
    expect(await (await fetch(`${host.url}/api/openapi.json`)).text()).toContain("https://bus.example.com");
  });

  test("a job that falls due just after a request runs under waitUntil", async () => {
    const { env, host, codex } = await deploy({ REPLY_TIMEOUT_HOURS: "0.0001" });
    await codex.call("send_message", { to: "claude", text: "answer within 360 ms" });
    expect(await host.settle()).toBe(1);
    expect(await sqlOn(env, "select kind from messages order by seq")).toEqual([
      { kind: "request" },
      { kind: "error" },
    ]);
  });

  test("an instance asks to stay awake while it has idle connections", async () => {
    const { host } = await deploy({ VERCEL_URL: "bus.example.com", VERCEL_REGION: "iad1" });
    await fetch(`${host.url}/health`, { headers: { "x-function-ms": "1000" } });
    // The jobs are one piece. The rest are the pool's.
    expect(await host.settle()).toBeGreaterThan(1);
  });

  test("nothing runs between requests, until the cron calls with its secret", async () => {
    const { env, host, codex, claude } = await deploy();
    await codex.call("send_message", { to: "claude", text: "anyone there?" });
    const cron = (secret) => fetch(host.url + VERCEL.crons[0].path, { headers: { authorization: `Bearer ${secret}` } });
    expect((await cron(claude.token)).status).toBe(401);
    await host.settle();
    await sqlOn(env, "update messages set deadline_at = 1", "update jobs set run_at = 1");

    // A job loop would have polled twice by now.
    await queryPostgres(env.DATABASE_URL, "select pg_sleep(1.2)");
    expect(await sqlOn(env, "select kind from messages")).toHaveLength(1);
    const listeners = "select from pg_stat_activity where datname = current_database() and query like 'listen%'";
    expect(await sqlOn(env, listeners)).toEqual([]);

    expect(await (await cron(CRON_SECRET)).json()).toMatchObject({ ok: true });
    expect(await sqlOn(env, "select kind from messages order by seq")).toEqual([
      { kind: "request" },
      { kind: "error" },
    ]);
  });

  test("a wait and an event stream end in an ordinary way before the function's time is up", async () => {
    const { claude } = await deploy({ WAIT_MAX_SECONDS: "50" });
    // The client gives up long before the wait's own end.
    const init = { ...NEARLY_OVER, signal: AbortSignal.timeout(30_000) };
    expect(await (await claude.send("GET", "/api/wait", undefined, init)).json()).toMatchObject({ timed_out: true });
    expect(await (await claude.send("GET", "/api/events", undefined, init)).text()).toContain("event: ready");
  });
});
