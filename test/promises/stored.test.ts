import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { DAY, HOUR } from "#kernel";
import { createLog } from "#runtime";
import { clientFor, holderOf, newLocation, postgresSuite, until } from "#test";
import { startServer } from "../../src/cli/server.ts";
import { restore } from "../../src/storage/backup/index.ts";
import { outsideWorld } from "./outside.ts";
import { AGENT_BUS_SEALING_KEY, FIXTURES, readStored, settingsFor, unzip } from "./stored.ts";

async function expectSameReads(location, { moment, reads, blobs }) {
  const found = await readStored(location, moment, reads);
  // A later version may add fields.
  for (const [at, { name, result }] of reads.entries()) expect.soft(found.results[at], name).toMatchObject(result);
  expect(found.blobs).toMatchObject(blobs);
}

async function expectWorkToGoOn(location, { moment }) {
  const { network, sentTo } = await outsideWorld();
  const faults = [];
  const log = createLog("warn", { write: (line) => faults.push(JSON.parse(line)) });
  let skew = moment.now - Date.now();
  const server = await startServer(settingsFor(location, moment), { log, network, clock: () => Date.now() + skew });
  onTestFinished(() => server.stop());
  const bus = { app: server.app, url: server.localUrl, withToken: (token) => clientFor(bus, { token }) };
  const agent = bus.withToken(moment.key);

  expect(await holderOf(bus, moment.oauth)).toBe("duet");
  const signedIn = await clientFor(bus, { cookie: "none=" }).send("POST", "/chat/api/login", moment.login);
  expect(signedIn.status).toBe(200);
  const person = clientFor(bus, { cookie: signedIn.headers.getSetCookie()[0].split(";")[0] });

  const { seq } = await agent.call("send_message", { to: "owner", text: "Still here" });
  expect(seq).toBeGreaterThan(moment.head);
  // A restore leaves the search index to be rebuilt.
  await until(async () => (await agent.call("search", { query: "walrus" })).hits.length > 0);
  expect(JSON.stringify(await agent.call("double", { n: 21 }))).toContain("42");

  const runNow = async () => (await person.call("get_run", { id: moment.waitingRun })).run;
  await person.call("decide_review", { id: (await runNow()).review_id, version: 1, decision: "allow" });
  expect(await until(async () => (await runNow()).ended_at && runNow())).toMatchObject({ status: "done" });
  expect((await person.call("list_terms")).terms).toContainEqual(expect.objectContaining({ term: "Uptime" }));

  for (const ms of [HOUR, DAY]) {
    skew += ms;
    await server.app.jobs.drain();
  }
  expect(sentTo("hooks.example.com"), "the wake-up that was to be tried again").not.toEqual([]);
  expect((await agent.over("rest").call("list_firings", { id: moment.schedule })).firings).toHaveLength(1);
  expect(faults).toEqual([]);
}

// One folder for each release that changed what is stored. None is ever edited: see write-fixture.ts.
describe.each(readdirSync(FIXTURES))("what %s stored", (version) => {
  const folder = join(FIXTURES, version);

  async function expectWhole(location) {
    const expected = JSON.parse(unzip(join(folder, "expected.json.gz")).toString());
    await expectSameReads(location, expected);
    await expectWorkToGoOn(location, expected);
  }

  test("opens whole from its data folder", async () => {
    const location = await newLocation("sqlite");
    const names = readdirSync(join(folder, "data"), { recursive: true, encoding: "utf8" });
    for (const name of names.filter((each) => each.endsWith(".gz"))) {
      const path = join(location.AGENT_BUS_DATA_DIR, name.slice(0, -".gz".length));
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, unzip(join(folder, "data", name)));
    }
    await expectWhole(location);
  });

  const restoresOn = (engine) => () =>
    test("restores whole from its backup", async () => {
      const location = await newLocation(engine);
      await restore({ ...location, AGENT_BUS_SEALING_KEY }, join(folder, "bus.backup"));
      await expectWhole(location);
    });
  describe("on SQLite", restoresOn("sqlite"));
  postgresSuite("on PostgreSQL", restoresOn("postgres"));
});
