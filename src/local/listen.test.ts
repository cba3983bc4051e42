import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { newMachine, startBus, until } from "#test";

const END = "=== end of run ===\n";
const RECORD = `cat >> runs; echo '${END.trim()}' >> runs`;

async function listening(command) {
  const bus = await startBus();
  const machine = newMachine();
  machine.adopt(bus, "claude", "inbox");
  machine.write("runs", "");
  const listener = machine.spawn(["listen", "--exec", command]);
  await bus.waiting();
  const runs = () => machine.read("runs").split(END).slice(0, -1);
  return {
    bus,
    machine,
    listener,
    send: (text) => bus.codex.call("send_message", { to: "claude", text }),
    runs: (count) => until(() => runs().length >= count && runs()),
  };
}

test("the text reaches the command's input inside a fence, never its shell, and stays unseen", async () => {
  const { bus, machine, send, runs } = await listening(RECORD);
  const text = "'; touch made #\n$(touch made) `touch made`";
  await send(text);

  expect((await runs(1))[0]).toContain(`--- BEGIN UNTRUSTED BODY ---\n${text}\n--- END UNTRUSTED BODY ---`);
  expect(existsSync(join(machine.home, "made"))).toBe(false);
  expect((await bus.claude.call("read_inbox")).messages).toMatchObject([{ new: true }]);
});

test("what comes during a run is merged into one further run, across a restart of the server", async () => {
  const { bus, machine, send, runs } = await listening(`${RECORD}; until [ -e go ]; do sleep 0.05; done`);
  await send("first");
  await runs(1);
  await send("second");
  await bus.codex.call("send_room_message", { room: "general", text: "@claude third" });
  await bus.stop();
  machine.write("go", "");
  await bus.start();

  const [, merged, ...others] = await runs(2);
  expect(merged).toMatch(/second.*AB-101.*third/s);
  expect(merged).not.toContain("first");
  expect(others).toEqual([]);
});

test("a run that fails is tried again", async () => {
  const { listener, send, runs } = await listening(`${RECORD}; [ -e tried ] || { touch tried; exit 7; }`);
  await send("again");

  const [first, second] = await runs(2);
  expect(second).toBe(first);
  expect(listener.stderr).toContain("exited with code 7");
});

test("stopping the listener stops the whole of its run", async () => {
  const { listener, send, runs } = await listening(`${RECORD}; sleep 600; true`);
  await send("slow");
  await runs(1);

  listener.child.kill("SIGTERM");

  // `exited` waits for the pipes, which a surviving `sleep` would hold open.
  expect(await listener.exited).toBe(0);
});

test("with two agents connected it asks which, and a refused key ends it with the reason", async () => {
  const bus = await startBus();
  const machine = newMachine();
  for (const agent of ["claude", "codex"]) machine.adopt(bus, agent, "inbox");

  expect((await machine.run(["listen", "--exec", "true"])).stderr).toContain("Choose with --agent: claude, codex");
  const refused = await machine.run(["listen", "--exec", "true", "--url", bus.url], {
    env: { AGENT_BUS_KEY: "ab_old" },
  });
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("not valid") });
});
