import { setTimeout as sleep } from "node:timers/promises";
import { agentNames, connect, newData, type Scenario, TEXT } from "../support/index.ts";

const WAITS = 5000;
const WOKEN = 20;
const IDLE_SECONDS = 5;
const ADMIN_SECRET = "a secret for the benchmark";

export default (async (report) => {
  const data = newData({ WAIT_MAX_SECONDS: "50", ADMIN_SECRET });
  const [senderKey, ...keys] = await data.register(agentNames(WAITS + 1));
  const server = await data.serve();
  const sender = connect(server.url, senderKey);
  const openWaits = async () => {
    const answer = await fetch(`${server.url}/metrics`, { headers: { authorization: `Bearer ${ADMIN_SECRET}` } });
    return Number(/^agent_bus_open_waits (\d+)/m.exec(await answer.text())?.[1]);
  };

  let [started, ended] = [0, 0];
  async function openUpTo(count: number) {
    for (const key of keys.slice(started, count)) {
      const end = () => ended++;
      connect(server.url, key).tool("wait_for_messages", {}).then(end, end);
    }
    started = count;
    while ((await openWaits()) < count) await sleep(100);
  }
  async function idleCpuMs() {
    await sleep(3000);
    const before = server.cpuMs();
    await sleep(IDLE_SECONDS * 1000);
    return (server.cpuMs() - before) / IDLE_SECONDS;
  }

  await openUpTo(1);
  report("Idle with one wait, processor time a second", await idleCpuMs(), { unit: "ms" });
  await openUpTo(WAITS);
  report(`Idle with ${WAITS} waits, processor time a second`, await idleCpuMs(), { unit: "ms" });
  report(`Memory with ${WAITS} waits`, server.memoryMb(), { unit: "MB", atMost: 350 });

  for (const to of agentNames(WOKEN + 1).slice(1)) await sender.tool("send_message", { to, text: TEXT });
  await sleep(500);
  report("Waits that end for each send", ended / WOKEN, { atLeast: 1, atMost: 1 });
}) satisfies Scenario;
