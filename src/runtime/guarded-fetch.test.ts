import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { parseSettings } from "#kernel";
import { fakeNetwork, PUBLIC_ADDRESS, until } from "#test";
import { createGuardedFetch } from "./guarded-fetch.ts";
import { RefusedUrl, Unreachable } from "./url-guard.ts";

/** Resolver and transport are both replaced, so no address in this file is ever looked up or connected to. */
function guard({ answer, resolve, allow = "" } = {}) {
  const network = fakeNetwork(answer, resolve);
  const fetch = createGuardedFetch(parseSettings("", { OUTBOUND_ALLOW_HOSTS: allow }), network);
  return { fetch, sent: network.requests };
}

const redirectTo = (location) => (_request, count) => (count === 1 ? { status: 302, headers: { location } } : {});

const NOT_PUBLIC = [
  ["0.0.0.0", "10.0.0.1", "100.100.100.200", "168.63.129.16", "169.254.169.254", "172.16.0.1", "192.168.1.1"],
  ["192.0.0.192", "198.18.0.1", "224.0.0.1", "255.255.255.255"],
  ["::", "fe80::1", "fd00:ec2::254", "fec0::1", "ff02::1"],
  // IPv4 addresses inside IPv6 ones.
  ["::ffff:10.0.0.1", "::ffff:a9fe:a9fe", "::a00:1", "64:ff9b::a00:1", "2002:a00:1::", "2001::1"],
].flat();

test.each(NOT_PUBLIC)("%s is refused, as a literal or behind a name, even for an administrator", async (address) => {
  const { fetch, sent } = guard({ resolve: async () => [PUBLIC_ADDRESS, address] });
  const literal = address.includes(":") ? `[${address}]` : address;

  await expect(fetch(`https://${literal}/`, { allowLoopback: true })).rejects.toThrow(RefusedUrl);
  await expect(fetch("https://example.com/", { allowLoopback: true })).rejects.toThrow(/OUTBOUND_ALLOW_HOSTS/);
  expect(sent).toEqual([]);
});

test.each(["127.0.0.1", "127.1", "2130706433", "0x7f.0.0.1", "0177.0.0.1", "[::1]", "[::ffff:127.0.0.1]", "localhost"])(
  "loopback, written as %s, is only for a URL that an administrator set",
  async (host) => {
    const { fetch, sent } = guard({ resolve: async () => ["127.0.0.1"] });

    await expect(fetch(`http://${host}/`)).rejects.toThrow(RefusedUrl);
    expect(sent).toEqual([]);
    expect((await fetch(`http://${host}/`, { allowLoopback: true })).status).toBe(200);
  },
);

test("no address of a private network passes, however it is written", async () => {
  const { fetch, sent } = guard();
  const inside = ([first, size]) => fc.integer({ min: first, max: first + size - 1 });
  const networks = [
    [0x0a000000, 2 ** 24],
    [0xac100000, 2 ** 20],
    [0xc0a80000, 2 ** 16],
    [0xa9fe0000, 2 ** 16],
  ];
  const spellings = [
    (value) => `${value}`,
    (value) => `0x${value.toString(16)}`,
    (value) => `0${value.toString(8)}`,
    (value) => `[::ffff:${(value >>> 16).toString(16)}:${(value & 0xffff).toString(16)}]`,
  ];
  await fc.assert(
    fc.asyncProperty(fc.oneof(...networks.map(inside)), fc.constantFrom(...spellings), async (value, spell) => {
      await expect(fetch(`http://${spell(value)}/`)).rejects.toThrow(/not a public address/);
    }),
    { seed: 1, numRuns: 200 },
  );
  expect(sent).toEqual([]);
});

test.each([
  "file:///notes.txt",
  "ftp://example.com/",
  "https://user:password@example.com/",
  "https://metadata.google.internal/",
  "https://METADATA.google.internal./",
  "no URL at all",
])("%s is refused without a lookup", async (url) => {
  const resolve = vi.fn();
  const { fetch, sent } = guard({ resolve });

  await expect(fetch(url, { allowLoopback: true })).rejects.toThrow(RefusedUrl);
  expect([resolve.mock.calls, sent]).toEqual([[], []]);
});

test("a name is resolved once, and the transport is given the addresses that were checked", async () => {
  const addresses = [PUBLIC_ADDRESS, "2606:2800:220:1::1"];
  const resolve = vi.fn().mockResolvedValueOnce(addresses).mockResolvedValue(["10.0.0.1"]);
  const { fetch, sent } = guard({ resolve });

  await fetch("https://example.com/hook?a=1");

  expect(resolve.mock.calls).toEqual([["example.com"]]);
  expect(sent).toMatchObject([{ url: "https://example.com/hook?a=1", addresses }]);
});

test("OUTBOUND_ALLOW_HOSTS lets in the hosts that it lists, and not their neighbours", async () => {
  const { fetch } = guard({ allow: "NAS.lan, 10.0.0.7, host.docker.internal", resolve: async () => ["10.0.0.7"] });

  for (const host of ["nas.lan:8080", "nas.lan.", "10.0.0.7", "host.docker.internal"]) {
    expect((await fetch(`http://${host}/`)).status).toBe(200);
  }
  for (const host of ["x.nas.lan", "nas.lan.example.com", "10.0.0.8"]) {
    await expect(fetch(`http://${host}/`)).rejects.toThrow(RefusedUrl);
  }
});

test("a redirect is returned as it is, unless the caller asks to follow it with a GET", async () => {
  for (const request of [{}, { method: "POST", redirects: 3 }]) {
    const { fetch, sent } = guard({ answer: redirectTo("https://other.example.com/") });
    expect((await fetch("https://example.com/", request)).status).toBe(302);
    expect(sent).toHaveLength(1);
  }
});

test("a followed redirect gets no header that could hold a credential", async () => {
  const { fetch, sent } = guard({ answer: redirectTo("/moved") });
  const headers = { authorization: "Bearer secret", "x-api-key": "secret", accept: "text/html" };

  await fetch("https://example.com/start", { redirects: 1, headers });

  expect(sent.map(({ url, headers }) => [url, headers])).toEqual([
    ["https://example.com/start", headers],
    ["https://example.com/moved", { accept: "text/html" }],
  ]);
});

test.each(["http://10.0.0.1/", "http://127.0.0.1/", "file:///notes.txt", "http://["])(
  "a redirect to %s is refused, even from an administrator's URL",
  async (location) => {
    const { fetch, sent } = guard({ answer: redirectTo(location) });

    await expect(fetch("https://example.com/", { redirects: 2, allowLoopback: true })).rejects.toThrow(RefusedUrl);
    expect(sent).toHaveLength(1);
  },
);

test("a loop of redirects ends at the caller's limit", async () => {
  const { fetch, sent } = guard({ answer: () => ({ status: 307, headers: { location: "/again" } }) });

  expect((await fetch("https://example.com/", { redirects: 3 })).status).toBe(307);
  expect(sent).toHaveLength(4);
});

test.each([
  ["fails", () => Promise.reject(new Error("no such name"))],
  ["never ends", () => new Promise(() => {})],
])("after a lookup that %s, the caller knows that nothing was sent", async (_what, resolve) => {
  const { fetch, sent } = guard({ resolve });

  await expect(fetch("https://example.com/", { timeoutMs: 20 })).rejects.toThrow(Unreachable);
  expect(sent).toEqual([]);
});

test("the transport is stopped when time runs out, or when the caller gives up", async () => {
  const untilStopped = ({ signal }) =>
    new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
  const { fetch, sent } = guard({ answer: untilStopped });
  await expect(fetch("https://example.com/", { timeoutMs: 20 })).rejects.toThrow("No answer within 0.02 s.");

  const caller = new AbortController();
  const fetching = fetch("https://example.com/", { signal: caller.signal });
  await until(() => sent.length === 2);
  caller.abort(new Error("changed my mind"));
  await expect(fetching).rejects.toThrow("changed my mind");

  await expect(fetch("https://example.com/", { signal: caller.signal })).rejects.toThrow(Unreachable);
  expect(sent).toHaveLength(2);
});
