import { expect, test } from "vitest";
import { MINUTE } from "#kernel";
import { withLockout } from "#runtime";
import { startBus } from "#test";

/** Each address may fail twice, and all of them together four times. */
async function startGuessing() {
  const bus = await startBus({ agents: [] });
  async function guess(address, ...guesses) {
    const limits = [
      { key: address, failures: 2 },
      { key: "everyone", failures: 4 },
    ];
    const outcomes = [];
    for (const each of guesses) {
      const verify = async () => (each === "right" ? each : undefined);
      outcomes.push((await withLockout(bus.app.services, limits, verify).catch(({ code }) => code)) ?? "wrong");
    }
    return outcomes.join(" ");
  }
  return { ...bus, guess };
}

test("a success clears its address's count", async () => {
  const { guess } = await startGuessing();
  expect(await guess("a", "no", "right", "no", "right", "no", "no", "right")).toBe(
    "wrong right wrong right wrong wrong locked",
  );
});

test("guesses from many addresses add up, whatever succeeds between them", async () => {
  const { guess } = await startGuessing();
  for (const address of ["a", "b", "c"]) expect(await guess(address, "no", "right")).toBe("wrong right");
  expect(await guess("d", "no", "right")).toBe("wrong locked");
});

test("failures more than 15 minutes apart do not add up", async () => {
  const { guess, advance } = await startGuessing();
  await guess("a", "no");
  await advance(16 * MINUTE);
  expect(await guess("a", "no", "right")).toBe("wrong right");
});
