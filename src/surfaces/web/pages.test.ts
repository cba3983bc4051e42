import { expect, test } from "vitest";
import { startBus } from "#test";

const nonceIn = (response) =>
  /script-src 'self' 'nonce-([^']+)';/.exec(response.headers.get("content-security-policy"))[1];

test("every address of the app gives the page, under a strict policy with a fresh nonce", async () => {
  const { url } = await startBus();
  const [home, deep] = [await fetch(url), await fetch(`${url}/chat/board/notes.js`)];

  expect(home.url).toBe(`${url}/chat`);
  expect(nonceIn(home)).not.toBe(nonceIn(deep));
  for (const response of [home, deep]) {
    const policy = response.headers.get("content-security-policy");
    expect(policy).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
    expect(policy).not.toMatch(/unsafe|\*/);
    expect(response.headers.get("cache-control")).toBe("no-store");
    expect(await response.text()).toContain(`<script nonce="${nonceIn(response)}">`);
  }
});

test("scripts come compressed and are kept for good, while the service worker is checked each time", async () => {
  const { url } = await startBus();
  const [script] = /\/chat\/assets\/[^"]+\.js/.exec(await (await fetch(`${url}/chat`)).text());
  const get = (path, encoding) => fetch(url + path, { headers: { "accept-encoding": encoding } });
  const [packed, plain] = [await get(script, "gzip"), await get(script, "identity")];

  expect(Object.fromEntries(packed.headers)).toMatchObject({
    "content-encoding": "gzip",
    "content-type": expect.stringContaining("javascript"),
    "cache-control": expect.stringContaining("immutable"),
    "x-content-type-options": "nosniff",
  });
  expect(plain.headers.has("content-encoding")).toBe(false);
  expect(await packed.text()).toBe(await plain.text());
  expect((await get("/chat/service-worker.js", "gzip")).headers.get("cache-control")).toBe("no-cache");
});

test.each(["/chat/assets/gone.js", "/chat/assets/..%2F..%2Fagent-bus.js", "/chat/gone.png", "/chat/api/nothing"])(
  "%s is not found, and no cache keeps that",
  async (path) => {
    const response = await fetch((await startBus({ agents: [] })).url + path);
    expect([response.status, response.headers.get("cache-control")]).toEqual([404, null]);
  },
);
