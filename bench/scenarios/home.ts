import type { App } from "#app";
import { actorFor, requireMember } from "#bus/members";
import { startSession } from "#bus/sign-in";
import { SERVER } from "#kernel";
import { createItem } from "#workspace/items";
import { todo } from "#workspace/todos";
import { alternate, connect, median, newData, type Scenario, timings } from "../support/index.ts";

const PER_CHANGE = 1000;
/** At either size, so many to-dos are open. They are the oldest, so that no scan meets them early. */
const OPEN = 100;
/** Each to-do brings its own event and these. */
const MESSAGES_PER_TODO = 4;

async function fill(app: App, count: number) {
  const call = await app.commandLine();
  const { token } = await call("register_agent", { name: "author", toolsets: ["bus", "workspace"] });
  const author = actorFor(await requireMember(app.services.db, "author"), "key");
  for (let first = 0; first < count; first += PER_CHANGE) {
    await app.services.write(author, async (change) => {
      for (let position = first; position < first + PER_CHANGE; position++) {
        const blank = { notes: "", due_date: "2020-01-01", assignee: null, source: null, completed_at: null };
        const data = { ...blank, position, status: position < OPEN ? "next" : "done" } as const;
        await createItem(change, todo, { title: `To-do ${position}`, data });
        for (let sent = 0; sent < MESSAGES_PER_TODO; sent++) {
          change.emit("message.sent", { subject: "msg", audience: ["@author", "@owner"] });
        }
      }
    });
  }
  return { token, session: await app.services.write(SERVER, (change) => startSession(change, "owner")) };
}

async function workspaceWith(todos: number) {
  const data = newData();
  const { token, session } = await data.prepare((app) => fill(app, todos));
  const { url, untilIdle } = await data.serve();
  const readers = [
    ["a member", connect(url, token), "/api"],
    ["an administrator", connect(url, { cookie: `agent_bus_session${new URL(url).port}=${session}` }), "/chat/api"],
  ] as const;
  while ((await readers[0][1].get("/api/home")).incomplete);
  await untilIdle();

  const paths = {
    Home: "/home",
    "Count of to-dos": "/widget-preview?type=stat&source=todos",
    "Chart of activity": "/widget-preview?type=chart&source=activity",
  };
  return readers.flatMap(([who, client, prefix]) =>
    Object.entries(paths).map(([what, path]) => ({
      label: `${what}, for ${who}`,
      call: () => client.get(prefix + path),
    })),
  );
}

export default (async (report) => {
  const [small, large] = [await workspaceWith(10_000), await workspaceWith(100_000)];
  for (const [index, { label, call }] of large.entries()) {
    const rounds = await alternate(5, {
      small: () => timings(15, () => small[index]?.call()),
      large: () => timings(15, call),
    });
    const [before, after] = [median(rounds.small.flat()), median(rounds.large.flat())];
    report(`${label}, at 100,000 to-dos`, after, { unit: "ms" });
    report("  as a multiple of its cost at 10,000", after / before, { atMost: 2 });
  }
}) satisfies Scenario;
