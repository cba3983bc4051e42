import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { DAY, HOUR, MINUTE } from "#kernel";
import { filesOnDisk, makePdf, newLocation, postgresSuite, scratchFolder, startWorkspace, uploadAndRead } from "#test";
import { backUp, restore } from "../../storage/backup/index.ts";

const note = (client, more) => client.call("create_file", { filename: "a.txt", content_text: "hello", ...more });
const statusOf = async (url) => (await fetch(url)).status;
const linkTo = async (client, { id }, lasts) => (await client.call("share_files", { ids: [id], lasts })).links[0].url;

test("get_collection links each file that its reader may see, for an hour", async () => {
  const bus = await startWorkspace();
  const { id: collection } = await bus.codex.call("create_collection", { name: "Ops", visibility: "workspace" });
  await note(bus.codex, { collection, visibility: "workspace" });
  await note(bus.codex, { collection, filename: "private.txt" });
  await bus.codex.call("create_artifact", { collection, title: "Notes", content: "x", visibility: "workspace" });

  const { items } = await bus.claude.call("get_collection", { id: collection });

  expect(items.map(({ title, url }) => [title, url !== undefined])).toEqual([
    ["a.txt", true],
    ["Notes", false],
  ]);
  expect(await (await fetch(items[0].url)).text()).toBe("hello");
  await bus.advance(HOUR);
  expect(await statusOf(items[0].url)).toBe(404);
});

describe("create_file", () => {
  test("takes base64 as programs write it, under either name of the tool", async () => {
    const { codex } = await startWorkspace();
    const content = randomBytes(200);
    const plain = content.toString("base64");
    for (const content_base64 of [
      plain,
      content.toString("base64url"),
      plain.replace(/.{76}/g, "$&\r\n"),
      `data:image/png;base64,${plain}`,
    ]) {
      const file = await codex.call("upload_file", {
        filename: "chart.PNG",
        content_base64,
        source: { model: "painter" },
      });
      expect(file).toMatchObject({ mime_type: "image/png", source: '{"model":"painter"}', visibility: "private" });
      expect(Buffer.from(await (await fetch(file.url)).arrayBuffer())).toEqual(content);
    }
  });

  test("takes 10 MB in a call, and no more", async () => {
    const { codex } = await startWorkspace();
    const sized = (bytes) => ({ filename: "a.png", content_base64: Buffer.alloc(bytes).toString("base64") });
    expect(await codex.outcome("create_file", sized(10 << 20))).toBe("ok");
    expect(await codex.over("rest").attempt("create_file", sized((10 << 20) + 1))).toMatchObject({
      code: "too_long",
      detail: expect.stringContaining("create_file_upload"),
    });
  });

  test("names what is wrong with a call, and stores nothing", async () => {
    const bus = await startWorkspace();
    for (const [input, detail] of [
      [{ filename: "a.txt" }, /either/],
      [{ filename: "a.txt", content_text: "a", content_base64: "YQ==" }, /either/],
      [{ content_text: "a" }, /filename is required/],
      [{ filename: "docs/..", content_text: "a" }, /filename/],
      [{ filename: "a.png", content_base64: "not base64!" }, /not base64/],
      [{ filename: "a.html", content_text: "<p>" }, /not text\/html/],
      [{ filename: "a.txt", content_text: "a", mime_type: "text/plain\r\nx: y" }, /media type/],
    ]) {
      expect(await bus.codex.attempt("create_file", input)).toEqual({
        code: "invalid",
        detail: expect.stringMatching(detail),
      });
    }
    expect(filesOnDisk(bus)).toEqual([]);
  });
});

describe("a download", () => {
  test.each([
    ["page.html", "application/octet-stream"],
    ["page.xhtml", "application/octet-stream"],
    ["script.js", "application/octet-stream"],
    ["style.css", "application/octet-stream"],
    ["drawing.svg", "image/svg+xml"],
  ])("of %s is saved, sandboxed and never sniffed", async (name, type) => {
    const { owner } = await startWorkspace();
    const { id, url } = await owner.upload("/files", name, "<script>alert(1)</script>");
    for (const { headers } of [await fetch(url), await owner.send("GET", `/chat/api/files/${id}/content`)]) {
      expect(Object.fromEntries(headers)).toMatchObject({
        "content-type": type,
        "content-disposition": expect.stringMatching(/^attachment;/),
        "content-security-policy": expect.stringMatching(/^sandbox; default-src 'none'/),
        "x-content-type-options": "nosniff",
      });
    }
  });

  test("keeps a name in any script, without its path", async () => {
    const { codex } = await startWorkspace();
    const name = '報告 "final"; (50%) é.txt';
    const file = await codex.upload("/files", `C:\\Users\\me\\${name.normalize("NFD")}`, "x");
    expect(file.name).toBe(name);
    const disposition = (await fetch(file.url)).headers.get("content-disposition");
    expect(disposition).toMatch(/^inline; filename="[^"]*"; filename\*=UTF-8''[\w%.-]+$/);
    expect(decodeURIComponent(disposition.split("''")[1])).toBe(name);
    expect((await fetch(`${file.url}?download`)).headers.get("content-disposition")).toMatch(/^attachment/);
  });

  test("by key is for those who may see the file", async () => {
    const bus = await startWorkspace();
    const { id } = await note(bus.codex);
    const statusFor = async (client) => (await client.send("GET", `/api/files/${id}/content`)).status;
    expect([await statusFor(bus.claude), await statusFor(bus.withToken("ab_unknown"))]).toEqual([404, 401]);
    await bus.codex.call("update_file", { id, visibility: "workspace" });
    expect([await statusFor(bus.claude), await statusFor(await bus.register("grok"))]).toEqual([200, 403]);
  });
});

describe("links", () => {
  test("last an hour, a day, a week or for ever", async () => {
    const bus = await startWorkspace();
    const file = await note(bus.codex);
    const urls = [];
    for (const lasts of ["hour", "day", "week", "forever"]) urls.push(await linkTo(bus.codex, file, lasts));
    const working = async () => (await Promise.all(urls.map(statusOf))).filter((status) => status === 200).length;
    for (const [ms, count] of [
      [50 * MINUTE, 4],
      [10 * MINUTE, 3],
      [22 * HOUR, 3],
      [HOUR, 2],
      [5 * DAY, 2],
      [DAY, 1],
      [999 * DAY, 1],
    ]) {
      await bus.advance(ms);
      expect(await working()).toBe(count);
    }
  });

  test("are made in bulk, all or none, and a public one stays the same", async () => {
    const { codex, claude } = await startWorkspace();
    const ids = [(await note(codex)).id, (await note(codex, { content_text: "second" })).id];
    const others = await note(claude, { visibility: "workspace" });
    expect(await codex.outcome("share_files", { ids: [...ids, others.id], lasts: "forever" })).toBe("forbidden");
    expect((await codex.call("list_files")).files.filter((file) => file.public_url)).toEqual([]);

    const { links } = await codex.call("share_files", { ids, lasts: "forever" });
    expect(await Promise.all(links.map(async ({ url }) => (await fetch(url)).text()))).toEqual(["hello", "second"]);
    expect((await codex.call("share_files", { ids, lasts: "forever" })).links).toEqual(links);
    expect((await codex.call("get_file", { id: ids[0] })).public_url).toBe(links[0].url);
    expect(await claude.outcome("get_file", { id: ids[0] })).toBe("not_found");
  });

  test("open only their own file", async () => {
    const bus = await startWorkspace();
    const [shared, secret] = [await note(bus.codex), await note(bus.codex)];
    for (const url of [shared.url, await linkTo(bus.codex, shared, "forever")]) {
      expect(await statusOf(url.replace(shared.id, secret.id))).toBe(404);
      expect(await statusOf(url.replace(`${shared.id}/`, `${shared.id}/x`))).toBe(404);
    }
    const { blob_id } = JSON.parse(
      (await bus.app.services.db.selectFrom("items").select("data").executeTakeFirst()).data,
    );
    expect(await statusOf(`${bus.url}/images/${blob_id}.png`)).toBe(404);
  });

  test("can be taken back, and do not work from the trash", async () => {
    const { codex } = await startWorkspace();
    const file = await note(codex);
    const ids = [file.id];
    const open = await linkTo(codex, file, "forever");
    const statuses = () => Promise.all([file.url, open].map(statusOf));
    await codex.call("archive_items", { ids });
    expect(await statuses()).toEqual([404, 404]);
    await codex.call("restore_items", { ids });
    expect(await statuses()).toEqual([200, 200]);
    await codex.call("unshare_files", { ids, only_public: true });
    expect(await statuses()).toEqual([200, 404]);
    await codex.call("unshare_files", { ids });
    await linkTo(codex, file, "forever");
    expect(await statuses()).toEqual([404, 404]);
  });

  test("that a reader got end when the file is made private", async () => {
    const { codex, claude } = await startWorkspace();
    const { id, url } = await note(codex, { visibility: "workspace" });
    const readers = (await claude.call("get_file", { id })).url;
    expect(await statusOf(readers)).toBe(200);
    await codex.call("update_file", { id, visibility: "private" });
    expect([await statusOf(readers), await statusOf(url)]).toEqual([404, 200]);
  });
});

function restoresOn(from, to) {
  test("items, bytes, links and passages work as before", async () => {
    const bus = await startWorkspace({}, { engine: from });
    const pdf = makePdf(["the cover", "restart the walrus"]);
    const file = await uploadAndRead(bus.codex, "runbook.pdf", pdf, { collection: "Ops" });
    await bus.codex.call("create_term", { term: "SLA", definition: "what we promise", collection: "Ops" });
    const archive = await backUp(bus.env, join(scratchFolder(), "bus.backup"));
    expect(archive.files).toBe(1);

    const target = await newLocation(to);
    await restore(target, archive.file);
    await bus.restart({ DATABASE_URL: "", ...target });

    expect((await bus.codex.call("list_items", { collection: "Ops" })).items.map(({ title }) => title)).toEqual([
      "SLA",
      "runbook.pdf",
    ]);
    expect(Buffer.from(await (await fetch(file.url)).arrayBuffer())).toEqual(pdf);
    await bus.advance(0);
    expect((await bus.codex.call("search_documents", { query: "walrus" })).passages).toMatchObject([
      { file_id: file.id, page: 2 },
    ]);
  });
}

const ENGINE = process.env.TEST_ENGINE;
describe("a backup restored on the same engine", () => restoresOn(ENGINE, ENGINE));
postgresSuite("a backup restored on the other engine", () =>
  restoresOn(ENGINE, ENGINE === "sqlite" ? "postgres" : "sqlite"),
);
