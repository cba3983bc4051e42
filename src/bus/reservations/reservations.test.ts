import { expect, test } from "vitest";
import { HOUR, MINUTE, SECOND } from "#kernel";
import { startBus, texts } from "#test";

const project = "shop";
const reserve = (member, paths, more = {}) => member.attempt("reserve_files", { project, paths, ...more });
const outcome = async (...args) => (await reserve(...args)).code;
const heldBy = async (member) => (await member.call("get_briefing")).reservations.map(({ path }) => path);
const mailOf = async (member) => texts(await member.call("read_inbox"));
const threeAgents = () => startBus({ agents: ["codex", "claude", "grok"] });

test("a conflict names the holder, the reason and the end, and reserves nothing", async () => {
  const { codex, claude } = await startBus();
  const { result } = await reserve(codex, ["./src/**"], { reason: "moving the routes" });

  const { code, detail } = await reserve(claude, ["README.md", "src/api.ts"]);

  expect(result.reservations).toMatchObject([{ path: "src/**", holder: "codex", shared: false }]);
  expect(code).toBe("conflict");
  for (const fact of ["src/api.ts", "codex", "moving the routes", result.reservations[0].expires_at]) {
    expect(detail).toContain(fact);
  }
  expect(await heldBy(claude)).toEqual([]);
  expect(await outcome(codex, ["src/api.ts"])).toBe("ok");
  expect(await outcome(claude, ["src/api.ts"], { project: "other" })).toBe("ok");
  expect(await outcome(claude, ["src/api.ts"], { project: "git@example.com:acme/Shop.git" })).toBe("conflict");
});

test("shared reservations admit each other, and no exclusive one", async () => {
  const { codex, claude, grok } = await threeAgents();
  const stopped = async (member) => (await member.call("check_files", { project, files: ["a.md"] })).conflicts.length;

  expect(await outcome(codex, ["a.md"], { shared: true })).toBe("ok");
  expect(await outcome(claude, ["*.md"], { shared: true })).toBe("ok");
  expect(await outcome(grok, ["a.md"])).toBe("conflict");
  expect(await outcome(codex, ["a.md"])).toBe("conflict");
  expect([await stopped(codex), await stopped(claude), await stopped(grok)]).toEqual([0, 0, 1]);
});

test("of many who ask at once on two servers, one gets the path", async () => {
  const agents = ["a", "b", "c", "d", "e", "f"];
  const bus = await startBus({ agents });
  const servers = [bus, await bus.secondServer()];

  const codes = await Promise.all(
    agents.map((name, n) => outcome(servers[n % 2].withToken(bus[name].token), [`${name}.ts`, "x.ts"])),
  );

  expect(codes.sort()).toEqual([...Array(5).fill("conflict"), "ok"]);
  expect((await bus.owner.call("list_reservations")).reservations).toHaveLength(2);
});

test("whoever was refused is told once, when nothing is in the way any more", async () => {
  const bus = await threeAgents();
  const { codex, claude, grok } = bus;
  await reserve(codex, ["src/a.ts"]);
  await reserve(grok, ["src/b.ts"]);
  await reserve(claude, ["src/*.ts"]);
  await reserve(claude, ["src/*.ts"]);
  await codex.call("release_files", { project });
  expect(await mailOf(claude)).toEqual([]);
  const wait = claude.call("wait_for_messages");
  await bus.waiting();

  await grok.call("release_files", { project });

  expect((await wait).messages).toMatchObject([
    { kind: "note", via: "server", text: expect.stringContaining("src/*.ts") },
  ]);
  await reserve(codex, ["src/a.ts"]);
  await codex.call("release_files", { project });
  expect(await mailOf(claude)).toEqual([]);
});

test("a waiter is also told when the holder starts sharing, or is revoked", async () => {
  const bus = await threeAgents();
  const { codex, claude, grok } = bus;
  await reserve(codex, ["a.md"]);
  await reserve(claude, ["a.md"], { shared: true });
  await reserve(grok, ["a.md"]);

  await reserve(codex, ["a.md"], { shared: true });
  expect([(await mailOf(claude)).length, (await mailOf(grok)).length]).toEqual([1, 0]);
  await bus.admin("revoke_agent", { name: "codex" });
  expect(await mailOf(grok)).toHaveLength(1);
  expect(await outcome(grok, ["a.md"])).toBe("ok");
});

test("the reservation of an agent that vanished outlasts a restart, and ends on time", async () => {
  const bus = await threeAgents();
  await reserve(bus.codex, ["src/api.ts"], { ttl_seconds: 60 });
  await bus.restart();
  const grok = bus.withToken(bus.grok.token);

  await bus.advance(30 * SECOND);
  expect(await outcome(grok, ["src/api.ts"])).toBe("conflict");
  await bus.advance(31 * SECOND);
  expect(texts(await grok.call("wait_for_wake", { timeout_seconds: 0 }))).toEqual([
    expect.stringContaining("src/api.ts"),
  ]);
  expect(await outcome(grok, ["src/api.ts"])).toBe("ok");
});

test("a person sees who holds what and can release it sooner, which an agent cannot", async () => {
  const { codex, grok, owner } = await threeAgents();
  await reserve(codex, ["a.ts", "b.ts"]);
  await reserve(grok, ["a.ts"]);
  const page = await owner.call("list_reservations", { holder: "codex", limit: 1 });
  const [{ id }] = page.reservations;
  expect(page).toMatchObject({ reservations: [{ path: "a.ts", holder: "codex" }], more: true, next_offset: 1 });
  expect(await grok.outcome("release_reservation", { id })).toBe("forbidden");
  expect(await grok.call("release_files", { project })).toMatchObject({ released: 0 });

  await owner.call("release_reservation", { id });

  expect(await mailOf(codex)).toEqual([expect.stringContaining('Released your reservation of "a.ts"')]);
  expect(await mailOf(grok)).toEqual([expect.stringContaining("Free now")]);
  expect(await heldBy(codex)).toEqual(["b.ts"]);
  expect(await owner.outcome("release_reservation", { id })).toBe("not_found");
});

test("reserving again extends, never shortens, and says so if the reservation had lapsed", async () => {
  const bus = await startBus();
  const again = async (ttl_seconds) => (await reserve(bus.codex, ["a.ts"], { ttl_seconds })).result;
  const [first] = (await reserve(bus.codex, ["a.ts"], { ttl_seconds: 3 * 3600, reason: "parser" })).result.reservations;

  await bus.advance(HOUR);
  const extended = await again(3 * 3600);
  expect(extended).not.toHaveProperty("lapsed");
  expect(extended.reservations).toMatchObject([{ id: first.id, reason: "parser" }]);
  expect(Date.parse(extended.reservations[0].expires_at) - Date.parse(first.expires_at)).toBeGreaterThanOrEqual(HOUR);
  expect((await again(60)).reservations).toEqual(extended.reservations);

  await bus.advance(3 * HOUR + MINUTE);
  await reserve(bus.claude, ["a.ts"], { ttl_seconds: 60 });
  expect((await reserve(bus.codex, ["a.ts"])).detail).toContain("had lapsed");
  await bus.advance(2 * MINUTE);
  expect(await again(60)).toMatchObject({ lapsed: ["a.ts"], remark: expect.stringContaining("had lapsed") });
  expect(await heldBy(bus.codex)).toEqual(["a.ts"]);
});

test("a release takes what its paths cover, and says what it could not take", async () => {
  const { codex } = await startBus();
  await reserve(codex, ["src/a.ts", "src/lib/*.ts", "docs/", "README.md"]);
  const release = (paths) => codex.call("release_files", { project, paths });

  expect(await release(["src/"])).toMatchObject({
    released: 2,
    reservations: [{ path: "README.md" }, { path: "docs/**" }],
  });
  expect(await release(["docs/a.md"])).toMatchObject({ released: 0, remark: expect.stringContaining("docs/**") });
  expect(await release(undefined)).toMatchObject({ released: 2, reservations: [] });
});

test("paths outside the repository, and more than the limits allow, are refused", async () => {
  const { codex } = await startBus();
  const many = (round) => Array.from({ length: 100 }, (_, n) => `${round}/${n}.ts`);

  for (const paths of [["/etc/hosts"], ["../other/a.ts"], ["C:\\a.ts"], [" "], [], [...many(0), "one more"]]) {
    expect(await outcome(codex, paths), paths[0]).toBe("invalid");
  }
  expect(await outcome(codex, ["a"], { project: "/" })).toBe("invalid");
  expect(await outcome(codex, ["a"], { ttl_seconds: 0 })).toBe("invalid");
  for (let round = 0; round < 5; round++) expect(await outcome(codex, many(round))).toBe("ok");
  expect(await reserve(codex, ["a"])).toMatchObject({ code: "invalid", detail: expect.stringContaining("500") });
  expect(await outcome(codex, many(0))).toBe("ok");
});
