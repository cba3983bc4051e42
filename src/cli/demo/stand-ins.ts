import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Hono } from "hono";
import { Webhook } from "standardwebhooks";
import type { Caller, OutputOf } from "#app";
import type { Connection } from "./connection.ts";
import { answerTo } from "./script.ts";

/** Long enough for a person to see a task at work. */
const WORK_MS = 700;

async function handle(call: Caller, { messages, tasks }: OutputOf<"wait_for_messages">) {
  for (const { message_id, kind, text } of messages) {
    if (kind === "request") await call("reply", { message_id, text: answerTo(text) });
    else await call("ack_message", { id: message_id });
  }
  for (const { id, status, waiting_on } of tasks) {
    if ((status !== "open" && status !== "working") || waiting_on.length > 0) continue;
    await call("update_task", { id, status: "working" });
    await sleep(WORK_MS);
    await call("update_task", { id, status: "done", result: "Done, as far as a scripted agent can do anything." });
  }
}

/** An agent that nothing wakes, and that waits for its mail instead. It ends when its wait is refused or cut off. */
export async function waitAndAnswer({ call }: Connection): Promise<never> {
  for (let since = 0; ; ) {
    const news = await call("wait_for_messages", { since });
    since = news.cursor;
    // A person may pause the plan or the agent at any moment, and that refuses these calls.
    await handle(call, news).catch(() => {});
  }
}

/** ChatGPT's side of MCP Events: it checks each signature, echoes the challenge, and has the dot answer. */
export function dotPlatform({ call, rpc }: Connection) {
  const secret = `whsec_${randomBytes(32).toString("base64")}`;
  const routes = new Hono().post("/", async (c) => {
    const event = new Webhook(secret).verify(await c.req.text(), c.req.header());
    const { challenge, data } = event as { challenge?: string; data?: { message_id: string; text: string } };
    if (data) {
      await call("report_progress", { message_id: data.message_id, text: "Looking into it." });
      await call("reply", { message_id: data.message_id, text: answerTo(data.text) });
    }
    return c.json({ challenge });
  });
  const subscribe = (url: string) =>
    rpc("events/subscribe", {
      name: "relay.request.created",
      arguments: {},
      delivery: { mode: "webhook", url, secret },
    });
  return { routes, subscribe };
}

/** The routines API: each fire is a cloud session, which reads its mail through the account's connector. */
export const routinesApi = ({ call }: Connection) =>
  new Hono().post("/v1/claude_code/routines/:trigger/fire", async (c) => {
    await handle(call, await call("wait_for_messages", { timeout_seconds: 0 }));
    return c.json({ type: "routine_fire", claude_code_session_url: new URL("/session", c.req.url).href });
  });

/** A Muse bridge, whose jobs are finished by the time that they are first polled. */
export function museBridge() {
  const prompts: string[] = [];
  return new Hono()
    .post("/v1/jobs", async (c) => c.json({ id: String(prompts.push((await c.req.json()).prompt) - 1) }))
    .get("/v1/jobs/:id/result", (c) => {
      const text = answerTo(prompts[Number(c.req.param("id"))] ?? "");
      return c.json({ status: "completed", progress: ["Thinking."], text });
    });
}
