import { expect, test } from "vitest";
import { startBus } from "#test";

test("an operator invites, promotes and removes people, and a running server obeys", async () => {
  const bus = await startBus({ agents: [] });
  const run = async (...args) => JSON.parse((await bus.cli([...args, "--json"])).stdout);
  const ada = await bus.addPerson("ada");

  const invite = await run("invites", "create", "the design team", "--max-uses", "3", "--days", "0");
  expect(invite).toMatchObject({ max_uses: 3, expires_at: null, url: expect.stringContaining("/join/abi_") });
  await run("invites", "off", invite.id);
  expect((await bus.cli(["invites", "list"])).stdout).toMatch(/off +0 of 3 +never +the design team/);

  await run("people", "role", "ada", "admin");
  await run("people", "remove", "owner");
  expect(await ada.call("whoami")).toMatchObject({ is_admin: true });
  expect(await bus.owner.outcome("whoami")).toBe("unauthorized");
  expect((await bus.cli(["people", "list"])).stdout).toMatch(/ada +admin .*\nowner +removed/);
  expect(await run("time-zone", "europe/berlin")).toMatchObject({ time_zone: "Europe/Berlin" });
});
