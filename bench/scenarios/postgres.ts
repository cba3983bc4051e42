import { randomUUID } from "node:crypto";
import pg from "pg";
import {
  agentNames,
  alternate,
  connect,
  defer,
  load,
  median,
  newData,
  percentile,
  ring,
  type Scenario,
  SENDERS,
  wakeTimer,
} from "../support/index.ts";

async function scratchDatabase(server: string) {
  const admin = new pg.Client(server);
  const name = `bench_${randomUUID().replaceAll("-", "")}`;
  await admin.connect();
  await admin.query(`create database ${name}`);
  defer(() => admin.query(`drop database ${name} with (force)`).finally(() => admin.end()));
  return Object.assign(new URL(server), { pathname: name }).href;
}

export default (async (report) => {
  const { TEST_DATABASE_URL } = process.env;
  if (!TEST_DATABASE_URL)
    return console.info("  Skipped. Run: bash scripts/with-postgres.sh npm run bench -- postgres");
  const data = newData({ DATABASE_URL: await scratchDatabase(TEST_DATABASE_URL) });
  const [senderKey, waiterKey, ...keys] = await data.register(["sender", "waiter", ...agentNames(SENDERS)]);
  const first = (await data.serve()).url;

  async function measure(label: string, urls: string[]) {
    const senders = ring(urls, keys);
    const { sends } = await alternate(5, { sends: () => load(senders, 3) });
    report(`${label}, sends over MCP`, median(sends.map((round) => round.perSecond)), { unit: "/s" });
    report(`${label}, p99`, median(sends.map((round) => round.p99)), { unit: "ms" });

    const wake = await wakeTimer(connect(first, senderKey), connect(urls.at(-1) ?? first, waiterKey));
    const times = [];
    while (times.length < 500) times.push(await wake());
    report(`${label}, send to woken waiter, median`, median(times), { unit: "ms" });
    report(`${label}, send to woken waiter, p99`, percentile(times, 0.99), { unit: "ms" });
  }
  await measure("One server", [first]);
  await measure("Two servers", [first, (await data.serve()).url]);
}) satisfies Scenario;
