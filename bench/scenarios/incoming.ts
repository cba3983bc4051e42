import { actorFor, requireMember } from "#bus/members";
import { receiveMessage } from "#workspace/incoming";
import { alternate, connect, median, newData, type Scenario, TEXT, timings } from "../support/index.ts";

const PER_CHANGE = 1000;

/** All are read, which is the worst case for whatever looks for unread ones. */
async function inboxWith(count: number) {
  const data = newData();
  const key = await data.prepare(async (app) => {
    const call = await app.commandLine();
    const { token } = await call("register_agent", { name: "reader", toolsets: ["bus", "workspace"] });
    const reader = actorFor(await requireMember(app.services.db, "reader"), "key");
    for (let first = 0; first < count; first += PER_CHANGE) {
      await app.services.write(reader, async (change) => {
        for (let index = first; index < first + PER_CHANGE; index++)
          await receiveMessage(change, { source: "email", text: TEXT, external_id: `old ${index}` });
      });
    }
    return token;
  });
  const { url, untilIdle } = await data.serve();
  const client = connect(url, key);
  await client.post("/api/inbound-messages/mark", { all: true });
  while ((await client.get("/api/search?query=walrus")).incomplete);
  await untilIdle();
  let pushed = 0;
  return {
    "The first page": () => client.get("/api/inbound-messages"),
    "Counting the unread": () => client.get("/api/inbound-unread"),
    "A push": () => client.post("/api/inbound-messages", { source: "sms", text: TEXT, external_id: `new ${pushed++}` }),
  };
}

export default (async (report) => {
  const [small, large] = [await inboxWith(1000), await inboxWith(10_000)];
  for (const label of Object.keys(large) as (keyof typeof large)[]) {
    const rounds = await alternate(5, {
      small: () => timings(15, small[label]),
      large: () => timings(15, large[label]),
    });
    const [before, after] = [median(rounds.small.flat()), median(rounds.large.flat())];
    report(`${label}, at 10,000 messages`, after, { unit: "ms" });
    report("  as a multiple of its cost at 1,000", after / before, {
      atMost: label === "Counting the unread" ? 12 : 2,
    });
  }
}) satisfies Scenario;
