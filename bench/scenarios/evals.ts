import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { defer, newData, type Scenario, timed } from "../support/index.ts";

const [FEW, MANY] = [50, 500];

/** A model that answers at once, so that all the time is the server's. */
async function startModel() {
  const choices = [{ index: 0, delta: { content: "Hello" }, finish_reason: "stop" }];
  const server = createServer((request, response) => {
    request.resume();
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(`data: ${JSON.stringify({ choices })}\n\ndata: [DONE]\n\n`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  defer(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export default (async (report) => {
  const data = newData({ LLM_BASE_URL: await startModel(), LLM_MODEL: "bench" });
  const [few, many] = await data.prepare(async (app) => {
    const call = await app.commandLine();
    app.startLoops();
    async function msPerCase(name: string, count: number) {
      const cases = Array(count).fill({ input: "Greet me", assertions: [{ type: "contains", text: "hello" }] });
      await call("create_eval_suite", { name, cases });
      const ms = await timed(async () => {
        const { run_id: id } = await call("run_eval", { id: name });
        while (!(await call("get_eval_run", { id, limit: 1, wait_seconds: 20 })).ended);
      });
      const [run] = (await call("get_eval_run", { id: name })).runs;
      if (run?.passed !== count) throw new Error(`The suite did not pass: ${run?.error}`);
      return ms / count;
    }
    await msPerCase("warm-up", FEW);
    return [await msPerCase("few", FEW), await msPerCase("many", MANY)] as const;
  });
  report(`One case of ${FEW}, with a model that answers at once`, few, { unit: "ms" });
  report(`One case of ${MANY}, against that`, many / few, { unit: "x", atMost: 2 });
}) satisfies Scenario;
