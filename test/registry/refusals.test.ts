import { expect, test } from "vitest";
import { TOOLSETS } from "#kernel";
import { headSeq } from "#storage";
import { clientFor, startBus } from "#test";

const BEARER_SURFACES = ["mcp", "rest"];

/** Every call must fail with this code, and store nothing. Who may call is settled before the input is read. */
async function expectRefused(bus, clients, isChosen, code) {
  const operations = bus.app.dispatcher.operations.filter(isChosen);
  expect(operations).not.toEqual([]);
  const head = await headSeq(bus.app.services.db);
  for (const client of clients) {
    const outcomes = operations.map(async ({ name, http }) => {
      const pathFields = Object.fromEntries([...http.matchAll(/:(\w+)/g)].map(([, field]) => [field, "x"]));
      return [name, await client.outcome(name, pathFields)];
    });
    expect(await Promise.all(outcomes)).toEqual(operations.map(({ name }) => [name, code]));
  }
  expect(await headSeq(bus.app.services.db)).toBe(head);
}

const onBoth = (client) => BEARER_SURFACES.map((surface) => client.over(surface));

test("every operation refuses a stranger, a revoked key and a cookie that has ended", async () => {
  const bus = await startBus();
  await bus.admin("revoke_agent", { name: "codex" });
  await bus.owner.call("end_sessions");
  const strangers = [...onBoth(bus.withToken("ab_unknown")), ...onBoth(bus.codex), bus.owner];
  await expectRefused(bus, strangers, () => true, "unauthorized");
});

test("a key is no cookie, and a cookie is no key", async () => {
  const bus = await startBus();
  const { token } = await bus.admin("create_key", { agent: "owner" });
  const [cookieName] = bus.owner.cookie.split("=");
  const misplaced = [
    ...onBoth(bus.owner),
    bus.withToken(token).over("browser"),
    clientFor(bus, { cookie: `${cookieName}=${token}` }),
  ];
  await expectRefused(bus, misplaced, () => true, "unauthorized");
});

test("what is for people and administrators refuses an agent's key, and the owner's own", async () => {
  const bus = await startBus();
  const ownersKey = bus.withToken((await bus.admin("create_key", { agent: "owner" })).token);
  await expectRefused(bus, onBoth(bus.codex), ({ who }) => who !== "member", "forbidden");
  // With `onRequest` the owner's key may ask, and a person decides: see the tests of tool policies.
  await expectRefused(bus, onBoth(ownersKey), ({ who, onRequest }) => who !== "member" && !onRequest, "forbidden");
});

test("what is for people refuses the command line", async () => {
  const bus = await startBus();
  const commandLine = { outcome: (name, input) => bus.admin(name, input).catch((error) => error.code) };
  await expectRefused(bus, [commandLine], ({ who }) => who === "person", "forbidden");
});

test("every operation refuses an agent that lacks its toolset, and is not listed for it", async () => {
  const bus = await startBus();
  const toolsetOf = ({ toolset = "bus" }) => toolset;
  for (const lacking of new Set(bus.app.dispatcher.operations.map(toolsetOf))) {
    const agent = await bus.register(`no-${lacking}`, { toolsets: TOOLSETS.filter((name) => name !== lacking) });
    const isLacking = (operation) => toolsetOf(operation) === lacking;
    await expectRefused(bus, onBoth(agent), isLacking, "forbidden");

    const listed = (await agent.rpc("tools/list")).result.tools.map(({ name }) => name);
    expect(bus.app.dispatcher.operations.filter(isLacking).filter(({ name }) => listed.includes(name))).toEqual([]);
  }
});
