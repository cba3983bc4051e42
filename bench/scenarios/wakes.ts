import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { alternate, connect, defer, median, newData, type Scenario, TEXT, timed, timings } from "../support/index.ts";

const BAD_RECEIVERS = 50;
const BACKLOG_EACH = 20;
const SENDS_PER_ROUND = 40;

/** `/healthy` answers at once, `/slow` never does, and `/dead` drops the connection. */
async function startReceiver() {
  const arrivals = new EventEmitter();
  const server = createServer((request, response) => {
    if (request.url === "/dead") response.destroy();
    if (request.url === "/healthy") response.end();
    arrivals.emit(request.url ?? "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  defer(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, arrivals };
}

/** A server on which each of these agents has a webhook at the path that its name begins with. */
async function startSide(agents: string[]) {
  const receiver = await startReceiver();
  const data = newData();
  const [key] = await data.register(["sender", ...agents]);
  await data.prepare(async (app) => {
    const call = await app.commandLine();
    for (const name of agents) {
      const options = { url: `${receiver.url}/${name.split("-")[0]}`, secret: "a secret for the benchmark" };
      await call("set_waker", { name, kind: "webhook", options });
    }
  });
  const sender = connect((await data.serve()).url, key);
  const send = (to: string) => sender.tool("send_message", { to, text: TEXT });

  /** Medians of a send, of the time from its start until the healthy receiver is called, and of a send to `other`. */
  async function round(other?: string) {
    const sends: number[] = [];
    const wakes: number[] = [];
    for (let count = 0; count < SENDS_PER_ROUND; count++) {
      const woken = timed(() => once(receiver.arrivals, "/healthy"));
      sends.push(await timed(() => send("healthy")));
      wakes.push(await woken);
    }
    const otherSends = other ? await timings(SENDS_PER_ROUND, () => send(other)) : [];
    return { send: median(sends), wake: median(wakes), otherSend: median(otherSends) };
  }
  return { send, round };
}

export default (async (report) => {
  const bad = Array.from({ length: BAD_RECEIVERS }, (_, index) => `${index % 2 ? "dead" : "slow"}-${index}`);
  const clear = await startSide(["healthy"]);
  const troubled = await startSide(["healthy", ...bad]);
  for (const name of bad) for (let count = 0; count < BACKLOG_EACH; count++) await troubled.send(name);

  const samples = await alternate(9, { clear: () => clear.round(), troubled: () => troubled.round("slow-0") });
  const typical = (side: keyof typeof samples, figure: "send" | "wake" | "otherSend") =>
    median(samples[side].map((sample) => sample[figure]));
  const ratio = (figure: "send" | "wake") => typical("troubled", figure) / typical("clear", figure);

  report("From a send to its webhook", typical("clear", "wake"), { unit: "ms" });
  report(`The same beside ${BAD_RECEIVERS} slow and dead receivers with backlogs`, ratio("wake"), {
    unit: "x",
    atMost: 1.5,
  });
  report("A send beside them", ratio("send"), { unit: "x", atMost: 1.5 });
  report(
    "A send to a slow one, against one to a healthy one",
    typical("troubled", "otherSend") / typical("clear", "send"),
    { unit: "x", atMost: 1.5 },
  );
}) satisfies Scenario;
