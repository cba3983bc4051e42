import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { defer, median, newData, type Scenario, TEXT, timed } from "../support/index.ts";

const MENTIONS = 1000;
const AT_ONCE = 50;
const SECRET = "a signing secret for the benchmark";

/** A Slack that checks the token, and then leaves every call hanging. */
async function startSlack() {
  const server = createServer(
    ({ url }, response) => url === "/auth.test" && response.end('{"ok":true,"user_id":"UBOT"}'),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { server, api_url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/` };
}

export default (async (report) => {
  const slack = await startSlack();
  const data = newData();
  await data.prepare(async (app) => {
    const call = await app.commandLine();
    await call("connect_slack", { bot_token: "xoxb-bench", signing_secret: SECRET, api_url: slack.api_url });
    const trigger = { trigger_type: "slack", trigger_config: { channel_id: "COPS" } };
    await call("create_automation", { name: "Bench", ...trigger, action_type: "log" });
  });
  const { url } = await data.serve();
  defer(() => slack.server.close().closeAllConnections());

  async function mention(number: number) {
    const event = { type: "app_mention", channel: "COPS", user: "U1", text: TEXT, ts: `1.${number}` };
    const body = JSON.stringify({ type: "event_callback", event_id: `Ev${number}`, event });
    const timestamp = String(Math.floor(Date.now() / 1000));
    const signature = `v0=${createHmac("sha256", SECRET).update(`v0:${timestamp}:${body}`).digest("hex")}`;
    const headers = { "x-slack-request-timestamp": timestamp, "x-slack-signature": signature };
    const response = await fetch(`${url}/slack/events`, { method: "POST", headers, body });
    const answer = await response.text();
    if (!response.ok) throw new Error(answer);
  }

  const times: number[] = [];
  let sent = 0;
  const sender = async () => {
    while (sent < MENTIONS) times.push(await timed(() => mention(sent++)));
  };
  await Promise.all(Array.from({ length: AT_ONCE }, sender));
  report(`acknowledging a mention, ${AT_ONCE} at once, median`, median(times), { unit: "ms" });
  report(`the slowest of ${MENTIONS}`, Math.max(...times), { unit: "ms", atMost: 3000 });
}) satisfies Scenario;
