import { pair } from "../../src/cli/demo/connection.ts";
import { alternate, connect, load, median, newData, type Scenario, TEXT } from "../support/index.ts";

const SENDERS = 16;
const CALLS = [
  ["send_message", { to: "reader", text: TEXT }],
  // The cheapest call, in which checking the bearer weighs most.
  ["whoami", {}],
] as const;

export default (async (report) => {
  const data = newData();
  const [key = ""] = await data.register(["codex", "reader"]);
  const { code } = await data.prepare(async (app) => {
    const call = await app.commandLine();
    await call("enrol_agent", { name: "duet", type: "duet" });
    return call("create_pairing_code", { agent: "duet" });
  });
  const { url } = await data.serve();
  const token = await (await pair(url, "Benchmark", "https://claude.ai/api/mcp/auth_callback", code))();

  for (const [name, input] of CALLS) {
    const rateWith = (bearer: string) => {
      const senders = Array.from({ length: SENDERS }, () => connect(url, bearer));
      const calls = senders.map((sender) => () => sender.tool(name, input));
      return async () => (await load(calls, 0.4)).perSecond;
    };
    const rates = await alternate(25, { key: rateWith(key), token: rateWith(token) });
    const shares = rates.token.map((rate, round) => rate / (rates.key[round] ?? Number.NaN));
    report(`${name} with a key`, median(rates.key), { unit: "/s" });
    report(`${name} with an OAuth token, as a share of that`, median(shares), { atLeast: 0.9 });
  }
}) satisfies Scenario;
