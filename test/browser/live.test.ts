import { once } from "node:events";
import { createServer, request } from "node:http";
import { buffer } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { startBus } from "#test";
import { browserSuite, isGone, logOf, openPage, shows } from "../support/browser.ts";

const post = (client, text) => client.call("send_room_message", { room: "general", text });

/** Passes an answer on only when it has ended, which an event stream never does. */
async function bufferingProxy(target) {
  const proxy = createServer((incoming, outgoing) => {
    const { method, headers } = incoming;
    const upstream = request(target + incoming.url, { method, headers }, async (answer) => {
      const body = await buffer(answer).catch(() => "");
      outgoing.writeHead(answer.statusCode, answer.headers).end(body);
    });
    incoming.pipe(upstream.on("error", () => outgoing.destroy()));
    outgoing.on("close", () => upstream.destroy());
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => proxy.close().closeAllConnections());
  return `http://127.0.0.1:${proxy.address().port}`;
}

browserSuite("live updates", () => {
  test("the event stream alone brings a post", async () => {
    const bus = await startBus();
    const page = await openPage(bus, null);
    await page.route(/\/api\/changes/, () => {});
    await page.goto("/chat/rooms/general");
    await shows(page, "This is the start");
    await post(bus.codex, "by the stream");
    await shows(logOf(page), "by the stream");
    expect(page.errors).toEqual([]);
  });

  test("a post shows behind a proxy that buffers the event stream", async () => {
    const bus = await startBus();
    const page = await openPage(bus, "/chat/rooms/general", { origin: await bufferingProxy(bus.url) });
    await shows(page, "This is the start");
    await post(bus.codex, "by polling");
    await shows(logOf(page), "by polling");
    expect(page.errors).toEqual([]);
  });

  test("a page says when the server is away, and loses nothing that happened before it came back", async () => {
    const bus = await startBus();
    const other = await bus.secondServer();
    const page = await openPage(bus, "/chat/rooms/general");
    await post(bus.codex, "before");
    await shows(logOf(page), "before");

    await bus.stop();
    const offline = page.getByText("Offline.");
    await offline.waitFor();
    await post(other.withToken(bus.codex.token), "meanwhile");
    await bus.start();
    await post(bus.codex, "after");

    await isGone(offline);
    await shows(logOf(page), "after");
    expect(await page.locator("[data-message] p").allInnerTexts()).toEqual(["before", "meanwhile", "after"]);

    await bus.stop();
    await page.getByRole("link", { name: "Board" }).click();
    await shows(page, "This page could not be loaded.");
    await page.keyboard.press("Control+k");
    await shows(page, "A part of this page could not be loaded.");
    await offline.waitFor();
  });
});
