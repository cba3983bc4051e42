import { setTimeout as sleep } from "node:timers/promises";
import { connect, TEXT } from "./requests.ts";

export const SENDERS = 16;

export const agentNames = (count: number) => Array.from({ length: count }, (_, index) => `agent${index}`);

/** Each agent sends requests to the next, each starting a thread. Agents take the servers in turn. */
export const ring = (urls: readonly string[], keys: readonly string[], surface: "mcp" | "rest" = "mcp") =>
  keys.map((key, index) => {
    const client = connect(urls[index % urls.length] as string, key);
    const input = { to: `agent${(index + 1) % keys.length}`, text: TEXT };
    return () => (surface === "mcp" ? client.tool("send_message", input) : client.post("/api/send", input));
  });

/** Long enough for a wait to be parked, and for the work after an answer to end. */
export const settle = () => sleep(3);

/** Returns a function that gives the time from the start of a send until the waiting recipient has the message. */
export async function wakeTimer(sender: ReturnType<typeof connect>, waiter: ReturnType<typeof connect>) {
  const { agent: to } = await waiter.tool("whoami", {});
  let { cursor: since } = await waiter.tool("read_inbox", {});

  return async (): Promise<number> => {
    const woken = waiter.tool("wait_for_messages", { since }).then((page) => ({ page, at: performance.now() }));
    await settle();
    const startedAt = performance.now();
    const { message_id } = await sender.tool("send_message", { to, text: TEXT });
    const { page, at } = await woken;
    if (page.messages[0]?.message_id !== message_id) throw new Error("The waiter did not get the message.");
    since = page.cursor;
    await waiter.tool("reply", { message_id, text: "Done." });
    return at - startedAt;
  };
}
