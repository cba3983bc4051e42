import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import type { Caller } from "#app";
import { parseSettings } from "#kernel";
import { print } from "../output.ts";
import { type RunningServer, startServer } from "../server.ts";
import { stopSignal } from "../stopping.ts";
import { assembleCast, REACHED_BY } from "./cast.ts";
import { EXCHANGES, PLAN, ROOM } from "./script.ts";

const NOTICE = "Every agent in this demo is scripted. No model runs, no account is used, and the data is thrown away.";
const POLL_MS = 250;

async function ask(call: Caller, to: string, text: string): Promise<string> {
  const { message_id } = await call("send_message", { to, text });
  const { outcome } = await call("follow_request", { message_id, wait_seconds: 25 });
  if (outcome?.kind !== "reply") throw new Error(`The stand-in for ${to} did not answer.`);
  return outcome.text;
}

async function perform({ app, localUrl }: RunningServer, password: string, command: Command, signal: AbortSignal) {
  const say = (text: string) => command.optsWithGlobals().json || console.log(text);
  say(`${NOTICE}\n`);
  const admin = await app.commandLine();
  const agents = await assembleCast(localUrl, admin);

  const exchanges = [];
  for (const [from, to, request] of EXCHANGES) {
    say(`${from} asks ${to} (${REACHED_BY[to] ?? "waits for mail with its key"})\n  ${request}`);
    const reply = await ask(agents[from].call, to, request);
    say(`  ${to}: ${reply}`);
    exchanges.push({ from, to, request, reply });
  }

  const { call } = agents["claude-code"];
  const { id } = (await call("propose_plan", PLAN)).plan;
  const url = `${localUrl}/chat`;
  print(command, { notice: NOTICE, url, password, plan_id: id, exchanges }, () =>
    [
      "\nclaude-code has proposed a plan, and nothing starts until you approve it.",
      `  Open      ${url}`,
      `  Password  ${password}`,
      "Press Ctrl-C to end the demo.",
    ].join("\n"),
  );

  let status = "pending";
  while (status !== "done" && status !== "rejected") {
    await sleep(POLL_MS, undefined, { signal });
    const { plan } = await admin("get_plan", { id });
    if (plan.status !== status) say(`The plan is ${plan.status}.`);
    status = plan.status;
  }
  if (status === "rejected") return;
  await call("post_result", {
    room: ROOM,
    kind: "tests",
    payload: { passed: 212, failed: 0, note: "Scripted figures." },
  });
  say("claude-code has posted a result for you to review.");
}

/** Reads no setting and no data of the user's. */
export async function runDemo(command: Command): Promise<void> {
  const stopping = stopSignal();
  const stopped = once(stopping, "abort");

  const folder = mkdtempSync(join(tmpdir(), "agent-bus-demo-"));
  const password = randomBytes(6).toString("hex");
  const values = { PORT: "0", OWNER_PASSWORD: password, OUTBOUND_ALLOW_HOSTS: "127.0.0.1", LOG_LEVEL: "silent" };
  let server: RunningServer | undefined;
  try {
    server = await startServer(parseSettings(folder, values));
    await Promise.race([stopped, perform(server, password, command, stopping)]);
    await stopped;
  } finally {
    await server?.stop();
    rmSync(folder, { recursive: true, force: true });
  }
}
