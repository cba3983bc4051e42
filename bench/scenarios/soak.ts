import { agentNames, connect, load, median, newData, type Scenario, SENDERS, TEXT } from "../support/index.ts";

const MINUTES = 10;
const SAMPLES_A_MINUTE = 6;

export default (async (report) => {
  const data = newData();
  const keys = await data.register(agentNames(SENDERS));
  const server = await data.serve();
  // Each agent asks the next, waits for its own mail, and acks it.
  const agents = keys.map((key, index) => {
    const client = connect(server.url, key);
    return async () => {
      await client.tool("send_message", { to: `agent${(index + 1) % SENDERS}`, text: TEXT });
      const { messages } = await client.tool("wait_for_messages", { timeout_seconds: 1 });
      const ids = messages.map((message: { message_id: string }) => message.message_id);
      if (ids.length > 0) await client.tool("ack_message", { ids });
    };
  });

  const [rates, sizes] = [[] as number[], [] as number[]];
  while (sizes.length < MINUTES * SAMPLES_A_MINUTE) {
    rates.push((await load(agents, 60 / SAMPLES_A_MINUTE)).perSecond);
    sizes.push(server.memoryMb());
  }
  const inMinute = (minute: number) => median(sizes.slice((minute - 1) * SAMPLES_A_MINUTE, minute * SAMPLES_A_MINUTE));
  report("Rounds of send, wait and ack", median(rates), { unit: "/s" });
  report("Memory in the third minute", inMinute(3), { unit: "MB" });
  report("Memory in the tenth minute", inMinute(MINUTES), { unit: "MB" });
  report("The tenth as a multiple of the third", inMinute(MINUTES) / inMinute(3), { atMost: 1.1 });
}) satisfies Scenario;
