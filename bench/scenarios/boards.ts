import { startSession } from "#bus/sign-in";
import { SERVER } from "#kernel";
import { alternate, connect, median, newData, type Scenario, timings } from "../support/index.ts";

const PER_SAVE = 100;

export default (async (report) => {
  const data = newData();
  const session = await data.prepare(async (app) => {
    await app.commandLine();
    return app.services.write(SERVER, (change) => startSession(change, "owner"));
  });
  const { url } = await data.serve();
  const page = connect(url, { cookie: `agent_bus_session${new URL(url).port}=${session}`, origin: url });

  async function boardOf(shapes: number) {
    const { id } = await page.post("/chat/api/whiteboards", { title: `${shapes} shapes` });
    const path = `/chat/api/canvases/${id}`;
    for (let first = 0; first < shapes; first += PER_SAVE) {
      const edits = Array.from({ length: PER_SAVE }, (_, index) => ({
        id: `e${first + index}`,
        create: { type: "rectangle", x: index * 100, y: first, width: 80, height: 80 },
      }));
      await page.post(`${path}/edits`, { edits });
    }
    let x = 0;
    return {
      save: () => timings(20, () => page.post(`${path}/edits`, { edits: [{ id: "e0", set: { x: ++x } }] })),
      point: () => timings(20, () => page.post(`${path}/presence`, { tab: "one", pointer: { x: ++x, y: 0 } })),
    };
  }

  const [usual, full] = [await boardOf(100), await boardOf(5000)];
  const rounds = await alternate(5, { usual: usual.save, full: full.save, point: usual.point, pointFull: full.point });
  const ms = (name: keyof typeof rounds) => median(rounds[name].flat());
  report("Saving one move on a board of 100 shapes", ms("usual"), { unit: "ms" });
  report("  on a full board of 5,000, as a multiple", ms("full") / ms("usual"));
  report("Moving a pointer", ms("point"), { unit: "ms" });
  report("  on a full board, as a multiple", ms("pointFull") / ms("point"), { atMost: 2 });
}) satisfies Scenario;
