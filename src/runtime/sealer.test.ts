import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { scratchFolder, startBus } from "#test";

const KEY = "a sealing key of at least thirty-two characters";

const start = (settings) => startBus({ agents: [], settings });
const sealerOf = (bus) => bus.app.services.sealer;
const keyFile = (bus) => join(bus.env.AGENT_BUS_DATA_DIR, "sealing.key");

test("any text comes back as it was, and never seals the same way twice", async () => {
  const { seal, unseal } = sealerOf(await start());

  fc.assert(
    fc.property(fc.string({ unit: "grapheme" }), (secret) => {
      expect(unseal(seal(secret))).toBe(secret);
      expect(seal(secret)).not.toBe(seal(secret));
    }),
    { seed: 1 },
  );
});

test("a sealed secret that was changed, cut short or sealed with another key does not open", async () => {
  const { seal, unseal } = sealerOf(await start());
  const bytes = Buffer.from(seal("the secret"), "base64url");

  for (const index of bytes.keys()) {
    const changed = Buffer.from(bytes).fill(bytes[index] ^ 1, index, index + 1);
    expect(() => unseal(changed.toString("base64url"))).toThrow();
    expect(() => unseal(bytes.subarray(0, index).toString("base64url"))).toThrow();
  }
  const foreign = sealerOf(await start()).seal("the secret");
  expect(() => unseal(foreign)).toThrow();
});

test("the generated key is a private file, and opens secrets after a restart or as a setting elsewhere", async () => {
  const bus = await start();
  const sealed = sealerOf(bus).seal("the secret");
  const key = readFileSync(keyFile(bus), "utf8");
  expect(statSync(keyFile(bus)).mode & 0o777).toBe(0o600);
  expect(JSON.stringify(await bus.app.services.db.selectFrom("server_state").selectAll().execute())).not.toContain(
    key.trim(),
  );

  await bus.restart();
  expect(sealerOf(bus).unseal(sealed)).toBe("the secret");

  // As it is pasted, with the file's line break.
  rmSync(keyFile(bus));
  await bus.restart({ AGENT_BUS_SEALING_KEY: key });
  expect(sealerOf(bus).unseal(sealed)).toBe("the secret");
});

test("a key from the settings is written nowhere", async () => {
  expect(existsSync(keyFile(await start({ AGENT_BUS_SEALING_KEY: KEY })))).toBe(false);
});

test("a wrong or lost key stops start-up by name, and no new key takes its place", async () => {
  const bus = await start();

  await expect(bus.restart({ AGENT_BUS_SEALING_KEY: KEY })).rejects.toThrow(/^AGENT_BUS_SEALING_KEY does not match/);
  rmSync(keyFile(bus));
  await expect(bus.restart({ AGENT_BUS_SEALING_KEY: "" })).rejects.toThrow(/AGENT_BUS_SEALING_KEY.*sealing\.key/);
  expect(existsSync(keyFile(bus))).toBe(false);
});

test("an empty key file, as a crash may leave, is replaced by a private one", async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "sealing.key"), "", { mode: 0o644 });

  const bus = await start({ AGENT_BUS_DATA_DIR: folder });

  expect(readFileSync(keyFile(bus), "utf8")).toMatch(/^seal_.{43}\n$/);
  expect(statSync(keyFile(bus)).mode & 0o777).toBe(0o600);
});
