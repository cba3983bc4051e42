import { gzipSync } from "node:zlib";
import type { App } from "#app";
import { postToRoom } from "#bus/conversations";
import { actorFor, requireMember } from "#bus/members";
import { signedInBrowser, WITH_PASSWORD } from "../support/browser.ts";
import { alternate, connect, median, newData, type Scenario, TEXT, timed } from "../support/index.ts";

const LAST_WORDS = "That is all for now.";
const PER_CHANGE = 100;

async function fill({ services }: App, count: number) {
  const writer = actorFor(await requireMember(services.db, "codex"), "key");
  for (let left = count; left > 0; ) {
    await services.write(writer, async (change) => {
      for (const end = left - PER_CHANGE; left > end; left--) {
        await postToRoom(change, "general", { text: left === 1 ? LAST_WORDS : TEXT, countsTowardsPause: false });
      }
    });
  }
}

async function busWith(posts: number) {
  const data = newData(WITH_PASSWORD);
  const [key] = await data.register(["codex"]);
  await data.prepare((app) => fill(app, posts));
  const server = await data.serve();
  await server.untilIdle();
  const browser = await signedInBrowser(server.url);
  const page = await browser.newPage();
  /** From a new page load, so that no read is cached, until the latest post is drawn. */
  async function openRoom() {
    await page.goto("about:blank");
    return timed(async () => {
      await page.goto("/chat/rooms/general", { waitUntil: "commit" });
      // Checked on every frame. A locator would look less and less often.
      await page.waitForFunction(`document.body?.textContent.includes(${JSON.stringify(LAST_WORDS)})`);
    });
  }
  return { page, codex: connect(server.url, key), openRoom };
}

/** Every script that Needs you loads with a plan and a result waiting, whether at once or on demand. */
async function firstPageKb({ page, codex }: Awaited<ReturnType<typeof busWith>>) {
  const room = "general";
  await codex.tool("propose_plan", {
    room,
    title: "A plan",
    summary: TEXT,
    tasks: [{ title: "A step", assignee: "codex" }],
  });
  await codex.tool("post_result", { room, kind: "text", payload: { title: "A result", body: "Its body" } });
  const scripts: Promise<Buffer>[] = [];
  page.on("response", (response) => response.url().endsWith(".js") && scripts.push(response.body()));
  await page.goto("/chat");
  for (const text of ["A step", "Its body"]) await page.getByText(text).waitFor();
  page.removeAllListeners("response");
  return (await Promise.all(scripts)).reduce((bytes, script) => bytes + gzipSync(script).length, 0) / 1000;
}

export default (async (report) => {
  const [small, large] = [await busWith(100), await busWith(100_000)];
  const times = await alternate(9, { small: small.openRoom, large: large.openRoom });
  report("Opening a room of 100 messages", median(times.small), { unit: "ms" });
  report("Opening a room of 100,000, against that", median(times.large) / median(times.small), {
    unit: "x",
    atMost: 1.5,
  });
  report("The first page's script, gzipped", await firstPageKb(small), { unit: "KB", atMost: 250 });
}) satisfies Scenario;
