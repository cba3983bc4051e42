import { alternate, connect, median, newData, type Scenario, timings } from "../support/index.ts";

const SPIN_SECONDS = 2;
const FUNCTIONS = { double: "return input.n * 2;", spin: "for (;;) {}" };

export default (async (report) => {
  const data = newData({ FUNCTION_SECONDS: String(SPIN_SECONDS) });
  const { token } = await data.prepare(async (app) => {
    const call = await app.commandLine();
    for (const [name, body] of Object.entries(FUNCTIONS))
      await call("save_function", { name, description: name, source: `async function handler(input) { ${body} }` });
    await call("register_agent", { name: "reader" });
    return call("register_agent", { name: "caller", toolsets: ["bus", "assistant"] });
  });
  const caller = connect((await data.serve()).url, token);
  const send = () => caller.tool("send_message", { to: "reader", text: "Still here", kind: "note" });

  const calls = await timings(50, () => caller.tool("double", { n: 21 }));
  report("A call of a function, with its new thread", median(calls), { unit: "ms" });

  await timings(300, send);
  const rounds = await alternate(3, {
    quiet: () => timings(200, send),
    async beside() {
      const spinning = caller.tool("spin", {}).catch(() => {});
      const times = await timings(200, send);
      await spinning;
      return times;
    },
  });
  const ratio = median(rounds.beside.flat()) / median(rounds.quiet.flat());
  report("A send beside a function that spins, against a quiet server", ratio, { atMost: 2 });
}) satisfies Scenario;
