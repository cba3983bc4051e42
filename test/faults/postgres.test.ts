import { once } from "node:events";
import { connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { IS_FULL_RUN, LONG, runCli, scaled, standIn, texts } from "#test";
import { ownPostgresSuite } from "./own-postgres.ts";
import { eventually, expectOutage, expectRecovery, moments, prepareSite } from "./servers.ts";
import { outliveLeases, startWorkload } from "./workload.ts";

/** A way to the database that can go silent without closing anything, as a failed network does. */
async function cable(databaseUrl) {
  const url = new URL(databaseUrl);
  const port = Number(url.port);
  const sockets = [];
  const state = { isCut: false };
  const relay = createServer((near) => {
    const far = connect(port, "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.push(from);
      from.on("error", () => {}).on("close", () => state.isCut || to.destroy());
      from.on("data", (bytes) => (state.isCut ? from.pause() : to.write(bytes)));
    }
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    relay.close();
    for (const socket of sockets) socket.destroy();
  });
  url.port = relay.address().port;
  return Object.assign(state, { DATABASE_URL: url.href });
}

ownPostgresSuite("two servers on PostgreSQL", (postgres) => {
  async function twoServers() {
    const site = await prepareSite(await postgres.newDatabase());
    await Promise.all([site.start(), site.start()]);
    return site;
  }

  test("while it restarts or crashes, calls are unavailable; then both recover by themselves", LONG, async () => {
    const site = await twoServers();
    const workload = startWorkload(site);
    const restarts = moments(scaled(2, 10), 500);
    for (const [round, moment] of restarts.entries()) {
      await workload.progress();
      await sleep(moment);
      await postgres.stop(round % 2 ? "fast" : "immediate");
      try {
        for (const server of site.servers) await expectOutage(site, server);
      } finally {
        await postgres.start();
      }
      for (const server of site.servers) await expectRecovery(server);
    }
    await workload.verify(`${restarts.length} restarts of PostgreSQL`);
  });

  test("when LISTEN connections drop, waits still end, and the connections are made again", LONG, async () => {
    const site = await twoServers();
    const [sender, waiter] = [site.client("hasty", site.servers[0]), site.client("silent", site.servers[1])];
    const listeners = "from pg_stat_activity where datname = current_database() and query like 'listen %'";
    const workload = startWorkload(site);
    let dropped = [];
    for (let round = 0; round < scaled(2, 10); round++) {
      await eventually(
        async () => (await site.sql(`select ${listeners} and pid not in (${[0, ...dropped]})`)).length === 2,
      );
      dropped = (await site.sql(`select pid, pg_terminate_backend(pid) ${listeners}`)).map(({ pid }) => pid);
      await workload.progress();
    }
    await workload.verify("dropped LISTEN connections");

    // An event stream that has said `ready` is known to be waiting, and nothing else is going on to wake it.
    const stream = (await waiter.send("GET", "/api/events")).body.pipeThrough(new TextDecoderStream()).getReader();
    await stream.read();
    await site.sql(`select pg_terminate_backend(pid) ${listeners}`);
    const { message_id } = await sender.call("send_message", { to: "silent", kind: "note", text: "still there?" });
    await eventually(async () => (await stream.read()).value.includes(message_id));
  });

  test("either is killed at random moments, and the other carries on", LONG, async () => {
    const site = await twoServers();
    const workload = startWorkload(site);
    const kills = moments(scaled(2, 20), 500);
    for (const moment of kills) {
      await sleep(moment);
      await site.kill(site.servers[0]);
      await workload.progress();
      await site.start();
    }
    await workload.verify(`${kills.length} kills of one server in two`);
  });

  test("one is killed while it holds a job, and the other finishes that job", LONG, async () => {
    const site = await prepareSite({ ...(await postgres.newDatabase()), REPLY_TIMEOUT_HOURS: 6 });
    const receiver = await standIn((_request, response, count) => count > 1 && response.end());
    const webhook = ["set-webhook", "--name", "silent", "--url", receiver.url, "--secret", "s".repeat(16)];
    expect(await runCli(webhook, site)).toMatchObject({ code: 0 });
    const holder = await site.start();
    const { message_id } = await site.client("asker").call("send_message", { to: "silent", text: "wake up" });
    await eventually(() => receiver.requests.length > 0);

    await site.start();
    await site.kill(holder);
    await outliveLeases(site);
    await eventually(
      async () => (await site.client("asker").call("get_message", { message_id })).delivery === "delivered",
    );
    const ids = receiver.requests.map(({ headers }) => headers["webhook-id"]);
    expect(ids, "the call was repeated once, under the same id").toEqual([ids[0], ids[0]]);
    expect(texts(await site.client("silent").call("read_inbox"))).toEqual(["wake up"]);
  });

  // This one has to sit out the time limits on queries and on idle transactions.
  if (IS_FULL_RUN) {
    test("one is cut off without a word: it says so, blocks nobody for long, and comes back", LONG, async () => {
      const site = await prepareSite(await postgres.newDatabase());
      const link = await cable(site.env.DATABASE_URL);
      const [cutOff, other] = [await site.start({ env: { DATABASE_URL: link.DATABASE_URL } }), await site.start()];
      const workload = startWorkload(site);
      await workload.progress();

      link.isCut = true;
      await expectOutage(site, cutOff);
      await eventually(
        async () => (await site.client("hasty", other).outcome("set_status", { status: "busy" })) === "ok",
      );
      link.isCut = false;
      await expectRecovery(cutOff);
      await workload.verify("a silent network");
    });
  }
});
