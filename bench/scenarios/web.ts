import { gzipSync } from "node:zlib";
import type { App } from "#app";
import { postToRoom } from "#bus/conversations";
import { actorFor, requireMember } from "#bus/members";
import { signedInBrowser, WITH_PASSWORD } from "../support/browser.ts";
import { alternate, connect, median, newData, type Scenario, TEXT, timed } from "../support/index.ts";

declare const document: { body: { textContent: string } | null };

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
  await page.goto("/chat/rooms");
  await page.getByRole("heading").waitFor();
  // Checked on every frame. A locator would look less and less often.
  const untilShown = (text: string) =>
    page.waitForFunction((words) => document.body?.textContent.includes(words), text);
  const goTo = (path: string) => page.evaluate(`history.pushState({}, "", "${path}")`);

  /** Until the latest post is drawn. The page keeps no messages of a room that it has left. */
  async function timeOpening(open: (path: string) => Promise<unknown>) {
    await goTo("/chat/board");
    await untilShown("The board is empty");
    return timed(() => open("/chat/rooms/general").then(() => untilShown(LAST_WORDS)));
  }
  return {
    page,
    codex: connect(server.url, key),
    "in the app": () => timeOpening(goTo),
    "with a page load": () => timeOpening((path) => page.goto(path, { waitUntil: "commit" })),
  };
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
  for (const way of ["with a page load", "in the app"] as const) {
    const times = await alternate(7, { small: small[way], large: large[way] });
    report(`Opening a room of 100 messages, ${way}`, median(times.small), { unit: "ms" });
    report("  and one of 100,000, against that", median(times.large) / median(times.small), { unit: "x", atMost: 1.5 });
  }
  report("The first page's script, gzipped", await firstPageKb(small), { unit: "KB", atMost: 250 });
}) satisfies Scenario;
