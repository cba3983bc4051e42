import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { findMessage, sendDirect } from "#bus/conversations";
import { enrolAgent } from "#bus/members";
import { defineWaker, wakers } from "#bus/wakers";
import { parseSettings, SERVER } from "#kernel";
import { createLog, startRuntime } from "#runtime";
import { scratchFolder } from "#test";

/** Sends one request to a hosted agent, on a server that was supplied with its waker as `app.ts` would. */
async function askHostedAgent(wake, cause = SERVER.cause) {
  const supplied = defineWaker({
    kind: "model",
    agentType: "hosted",
    hears: ["request"],
    options: z.object({ model: z.string().default("small") }),
    retryDelaysMs: [0],
    isRepeatable: true,
    wake,
  });
  const lines = [];
  const { services, jobs, close } = await startRuntime({
    settings: parseSettings(scratchFolder(), {}),
    features: [wakers([supplied])],
    log: createLog("error", { write: (line) => lines.push(line) }),
    clock: Date.now,
  });
  onTestFinished(close);

  const { id } = await services.write({ ...SERVER, cause }, async (change) => {
    await enrolAgent(change, { name: "codex", type: "codex" });
    const to = await enrolAgent(change, { name: "ai", type: "hosted" });
    return sendDirect(change, { to, from: { name: "codex", via: "key" }, kind: "request", text: "Summarise this" });
  });
  await jobs.drain();
  return { request: await findMessage(services.db, id), log: lines.join() };
}

test("a supplied waker serves its type of agent, as that agent and with the cause of the message", async () => {
  const calls = [];
  const cause = { depth: 3, untrusted: true };

  const { request } = await askHostedAgent(async ([wake], { actor, options }) => {
    calls.push({ text: wake.message.text, actor, options });
    return "run_1";
  }, cause);

  expect(calls).toMatchObject([
    { text: "Summarise this", options: { model: "small" }, actor: { name: "ai", isAdmin: false, cause } },
  ]);
  expect(request).toMatchObject({ delivery: "delivered", external_ref: "run_1" });
});

test("a fault in a waker goes to the log, and the message to the inbox", async () => {
  const { request, log } = await askHostedAgent(() => {
    throw new TypeError("a bug");
  });

  expect(request.delivery).toBe("inbox");
  expect(log).toContain("TypeError: a bug");
});
