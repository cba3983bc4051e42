import { brotliCompressSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { MINUTE } from "#kernel";
import { fakeNetwork, PUBLIC_ADDRESS, standIn, startBus, until } from "#test";
import { PNG } from "../../../test/support/images.ts";

const ICO = Buffer.from([0, 0, 1, 0, 1, 0, 16, 16, 0, 0, 1, 0, 32, 0]);
const HTML = { "content-type": "text/html" };

const settledLink = (client, id) =>
  until(async () => {
    const found = await client.call("get_link", { id });
    return found.preview !== "pending" && found;
  });

/** `pages` maps a path to HTML, to `[status, headers, body]`, or to a function that gives either. */
async function withSite(pages, settings = { OUTBOUND_ALLOW_HOSTS: "127.0.0.1" }) {
  const site = await standIn(async ({ url }, response) => {
    const page = (typeof pages[url] === "function" ? await pages[url]() : pages[url]) ?? [404];
    const [status, headers, body] = Array.isArray(page) ? page : [200, HTML, page];
    response.writeHead(status, headers).end(body);
  });
  const bus = await startBus({ toolsets: ["bus", "workspace"], settings });
  const settled = (id) => settledLink(bus.codex, id);
  const save = async (path, fields) =>
    settled((await bus.codex.call("save_link", { url: site.url + path, ...fields })).id);
  return { ...bus, site, save, settled };
}

const bytesAt = async (url) => Buffer.from(await (await fetch(url)).arrayBuffer());

test("a link is stored at once, and its preview follows with copies of its pictures", async () => {
  let answer: (page: string) => void;
  const page = new Promise((resolve) => {
    answer = resolve;
  });
  const { codex, site, settled, url } = await withSite({
    "/old": [301, { location: "/blog/post" }],
    "/blog/post": () => page,
    "/blog/cover.png?a=1&b=2": [200, { "content-type": "application/octet-stream" }, PNG],
    "/favicon.ico": [200, {}, ICO],
  });
  const saved = await codex.call("save_link", { url: `${site.url}/old`, collection: "Reading" });
  expect(saved).toMatchObject({ title: new URL(site.url).host, preview: "pending", untrusted: false });

  answer(`<title>Blog</title><meta property=og:title content="Walrus &amp; co"><link rel=icon href=gone.png>
    <META NAME="Description" content=" Tusks,\n mostly "><meta property="og:image" content="cover.png?a=1&amp;b=2">`);
  const found = await settled(saved.id);
  expect(found).toMatchObject({
    title: "Walrus & co",
    description: "Tusks, mostly",
    preview: "ready",
    untrusted: true,
  });
  for (const picture of [found.image_url, found.favicon_url]) expect(picture).toContain(`${url}/images/`);
  expect([await bytesAt(found.image_url), await bytesAt(found.favicon_url)]).toEqual([PNG, ICO]);
  for (const { headers } of site.requests) expect(headers["user-agent"]).toContain("agent-bus");
  expect((await codex.call("list_links", { collection: "Reading" })).links).toMatchObject([{ id: saved.id }]);
});

test("pages give their title as sites really serve them", async () => {
  const title = "Café “déjà”";
  const page = `<title>${title}</title>`;
  const legacy = Buffer.from("<title>Caf\xe9 \x93d\xe9j\xe0\x94</title>", "latin1");
  const forms = {
    "/no-charset": page,
    "/no-type": [200, {}, page],
    "/header-charset": [200, { "content-type": 'text/html; charset="ISO-8859-1"' }, legacy],
    "/meta-charset": Buffer.concat([Buffer.from("<meta charset=windows-1252>"), legacy]),
    "/utf-16": Buffer.from(`\uFEFF${page}`, "utf16le"),
    "/entities": "<TITLE>\n  Caf&eacute; &#8220;d&#xe9;jà&rdquo;\n</TITLE>",
    "/gzip": [200, { ...HTML, "content-encoding": "gzip" }, gzipSync(page)],
    "/brotli": [200, { ...HTML, "content-encoding": "br" }, brotliCompressSync(page)],
    "/svg-first": `<svg><title>Logo</title></svg><!-- <title>Old</title> -->${page}<title>Again</title>`,
    "/empty-og": `<meta property="og:title" content="">${page}`,
    "/late": `<script>${"'<title>no</title>';".repeat(30_000)}</script>${page}`,
    "/endless": page + "<p>more".repeat(400_000),
    "/deep": page + "<div>".repeat(200_000),
    "/refresh": `<meta http-equiv="Refresh" content="0; URL='/no-charset'"><title>Redirecting</title>`,
    "/noscript": `<noscript><meta http-equiv="refresh" content="0;url=/enable-js"></noscript>${page}`,
    [`/${encodeURIComponent(title)}`]: [200, { "content-type": "application/pdf" }, "%PDF-1.7"],
  };
  const { save } = await withSite(forms);
  for (const path of Object.keys(forms)) expect(await save(path), path).toMatchObject({ title, preview: "ready" });
});

test("a page's text is made storable and short, and one without a title keeps its host", async () => {
  const { save, site } = await withSite({ "/long": `<title>a\0b ${"x".repeat(999)}</title>`, "/bare": "hello" });
  const { title } = await save("/long");
  expect([title.slice(0, 4), title.length]).toEqual(["a\uFFFDb ", 300]);
  expect(await save("/bare")).toMatchObject({ title: new URL(site.url).host, image_url: null, favicon_url: null });
});

describe("a failure keeps the link and says why", () => {
  test("for a page that is missing, loops or is damaged", async () => {
    const { save } = await withSite({
      "/loop": [302, { location: "/loop" }],
      "/elsewhere": [302, { location: "ftp://127.0.0.1/" }],
      "/damaged": [200, { "content-encoding": "gzip" }, "not gzip"],
    });
    const reasons = {
      "/gone": /404 Not Found/,
      "/loop": /redirects/,
      "/elsewhere": /http or https/,
      "/damaged": /damaged/,
    };
    for (const [path, reason] of Object.entries(reasons))
      expect(await save(path)).toMatchObject({ preview: "failed", preview_error: expect.stringMatching(reason) });
  });

  test("for an address that is not public, which is never asked", async () => {
    const { codex, save, site } = await withSite({ "/": "<title>Intranet</title>" }, {});
    const { id, preview_error } = await save("/");
    expect(preview_error).toMatch(/OUTBOUND_ALLOW_HOSTS/);
    expect((await codex.attempt("set_link_screenshot", { id, image_url: site.url })).detail).toMatch(/not a public/);
    expect(site.requests).toEqual([]);
  });

  test("for a public page that leads to a private one, by a redirect, a refresh or its pictures", async () => {
    const inside = "https://inside.example.com/";
    const pages = {
      "/redirect": { status: 302, headers: { location: inside } },
      "/refresh": { body: `<meta http-equiv=refresh content="0;url=${inside}">` },
      "/pictures": { body: `<meta property=og:image content=${inside}><link rel=icon href=${inside}>` },
    };
    // Resolver and transport are both replaced, so nothing is looked up or connected to.
    const network = fakeNetwork(
      ({ url }) => pages[new URL(url).pathname] ?? { status: 404 },
      async (host) => [host.startsWith("inside") ? "10.0.0.1" : PUBLIC_ADDRESS],
    );
    const { codex } = await startBus({ toolsets: ["bus", "workspace"], network });
    const outcomes = [];
    for (const path of Object.keys(pages)) {
      const { id } = await codex.call("save_link", { url: `https://example.com${path}` });
      outcomes.push(await settledLink(codex, id));
    }
    const refused = { preview: "failed", preview_error: expect.stringContaining("not a public address") };
    expect(outcomes).toMatchObject([refused, refused, { preview: "ready", image_url: null, favicon_url: null }]);
    expect(new Set(network.requests.flatMap(({ addresses }) => addresses))).toEqual(new Set([PUBLIC_ADDRESS]));
  });

  test("for a site that is down, which is tried again", async () => {
    const pages = { "/": [503] };
    const { codex, save, advance } = await withSite(pages);
    const { id, preview_error } = await save("/");
    expect(preview_error).toMatch(/503/);
    await advance(0);
    pages["/"] = "<title>Back</title>";
    await advance(2 * MINUTE);
    expect(await codex.call("get_link", { id })).toMatchObject({
      title: "Back",
      preview: "ready",
      preview_error: null,
    });
  });
});

test("what a member wrote outlasts a new preview, and the rest follows the address", async () => {
  const { codex, save, settled, site } = await withSite({
    "/a": '<title>A</title><meta name=description content="about a"><meta name="twitter:image" content=/a.png>',
    "/a.png": [200, {}, PNG],
    "/b": '<title>B</title><meta name=description content="about b">',
  });
  const { id, image_url } = await save("/a", { title: "Mine" });
  const update = (fields) => codex.call("update_link", { id, ...fields }).then(() => settled(id));
  expect(await update({ url: `${site.url}/b`, description: "about a", notes: "read it" })).toMatchObject({
    title: "Mine",
    description: "about b",
    notes: "read it",
    image_url: null,
  });
  expect((await fetch(image_url)).status).toBe(404);
  expect(await update({ description: "my words", refresh: true })).toMatchObject({ description: "my words" });
  expect(await update({ clear: ["title", "notes"] })).toMatchObject({ title: "B", description: "my words", notes: "" });
});

test("an address is taken as people type it, and one that is no web page is refused", async () => {
  const network = { resolve: () => Promise.reject(new Error("no such host")) };
  const { codex } = await startBus({ toolsets: ["bus", "workspace"], network });
  for (const url of ["www.example.com/a", " <https://WWW.example.com/a> "])
    expect(await codex.call("save_link", { url })).toMatchObject({
      url: "https://www.example.com/a",
      title: "example.com",
    });
  for (const url of ["javascript:alert(1)", "some words", "https://me:secret@example.com", "me@example.com"])
    expect(await codex.outcome("save_link", { url }), url).toBe("invalid");
});

test("a screenshot is copied or uploaded, replaces the last, and must be an image", async () => {
  const { codex, claude, save, site } = await withSite({ "/": "<title>A</title>", "/shot": [200, {}, PNG] });
  const { id } = await save("/");
  const image_url = `${site.url}/shot`;
  expect(await claude.outcome("set_link_screenshot", { id, image_url })).toBe("not_found");
  const first = (await codex.call("set_link_screenshot", { id, image_url })).screenshot_url;
  expect((await codex.attempt("set_link_screenshot", { id, image_url: site.url })).detail).toMatch(/not a PNG/);
  expect(await bytesAt(first)).toEqual(PNG);

  const second = (await codex.upload(`/links/${id}/screenshot`, "shot.png", PNG)).screenshot_url;
  expect([(await fetch(first)).status, (await fetch(second)).status]).toEqual([404, 200]);
  expect((await codex.call("update_link", { id, clear: ["screenshot"] })).screenshot_url).toBeNull();
});
