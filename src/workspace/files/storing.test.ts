import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, test } from "vitest";
import { HOUR, SERVER } from "#kernel";
import { filesOnDisk, makePdf, onEachStore, s3Suite, spawnServer, startWorkspace, until, uploadAndRead } from "#test";
import { attachBlob, storeImage } from "#workspace/blobs";

const bytesOf = async (response) => Buffer.from(await response.arrayBuffer());
const PART = '--b\r\nContent-Disposition: form-data; name="file"; filename="a.bin"\r\n\r\n';
const PNG = Buffer.from("89504e470d0a1a0a0000000d49484452", "hex");

/** An upload that the test writes piece by piece. */
function openUpload(bus, headers = {}) {
  const authorization = `Bearer ${bus.codex.token}`;
  const sending = request(`${bus.url}/api/files`, {
    method: "POST",
    agent: false,
    headers: { authorization, "content-type": "multipart/form-data; boundary=b", ...headers },
  }).on("error", () => {});
  const answer = () => once(sending, "response").then(([response]) => json(response));
  return { sending, answer };
}

onEachStore((start) => {
  test("an upload comes back byte for byte, whole and in ranges", async () => {
    const { codex } = await start();
    const content = randomBytes(3 << 20);
    const file = await codex.upload("/files", "build.zip", content, { collection: "Builds", tags: '["nightly"]' });
    const sha256 = createHash("sha256").update(content).digest("hex");
    expect(file).toMatchObject({ status: 201, name: "build.zip", mime_type: "application/zip", size: 3 << 20, sha256 });
    expect(file).toMatchObject({ collections: ["Builds"], tags: ["nightly"], text_status: "none" });

    expect((await bytesOf(await codex.send("GET", `/api/files/${file.id}/content`))).equals(content)).toBe(true);
    const end = content.length;
    for (const [range, from, to] of [
      ["10-19", 10, 20],
      [`${end - 5}-`, end - 5, end],
      ["-3", end - 3, end],
      [`${end - 2}-99999999`, end - 2, end],
    ]) {
      const part = await fetch(file.url, { headers: { range: `bytes=${range}` } });
      expect([part.status, part.headers.get("content-range")]).toEqual([206, `bytes ${from}-${to - 1}/${end}`]);
      expect(await bytesOf(part)).toEqual(content.subarray(from, to));
    }
    expect((await fetch(file.url, { headers: { range: `bytes=${end}-` } })).status).toBe(416);
    expect((await fetch(file.url, { headers: { "if-none-match": `"${sha256}"` } })).status).toBe(304);
    expect((await fetch(file.url, { method: "HEAD" })).headers.get("content-length")).toBe(String(end));
  });

  test("an empty file is kept, and a PDF is read from the store", async () => {
    const { codex } = await start();
    const empty = await codex.upload("/files", "empty.txt", "");
    expect(empty).toMatchObject({ status: 201, size: 0, text_note: "It is empty." });
    expect(await (await fetch(empty.url)).text()).toBe("");
    expect((await uploadAndRead(codex, "a.pdf", makePdf(["walrus"]))).text).toBe("[Page 1]\nwalrus");
  });

  test("bytes stay while a file is in the trash, and go when it is destroyed", async () => {
    const bus = await start();
    const { id } = await bus.codex.upload("/files", "a.bin", randomBytes(100));
    await bus.codex.call("delete_file", { id });
    await bus.advance(3 * HOUR);
    expect(await bus.stored()).toHaveLength(1);

    await bus.codex.call("delete_file", { id, permanent: true });
    await bus.advance(0);
    expect(await bus.stored()).toEqual([]);
    expect(await bus.app.services.db.selectFrom("blobs").selectAll().execute()).toEqual([]);
  });

  test("an upload that is refused after its bytes have arrived leaves nothing behind", async () => {
    const bus = await start();
    expect(await bus.codex.upload("/files", "a.txt", "x", { visibility: "world" })).toMatchObject({ status: 400 });
    expect(await bus.codex.upload("/files", "a.txt", "x", { collection: `col_${"0".repeat(26)}` })).toMatchObject({
      status: 404,
    });
    expect(await bus.stored()).toEqual([]);
    expect((await bus.codex.call("list_files")).files).toEqual([]);
  });

  test("an upload that is repeated with its key makes one file, and other bytes under that key conflict", async () => {
    const bus = await start();
    const send = (content) => bus.codex.upload("/files", "a.txt", content, { idempotency_key: "once" });
    expect((await send("same")).id).toBe((await send("same")).id);
    expect((await send("else")).error).toBe("conflict");
    expect(await bus.stored()).toHaveLength(1);
  });

  test("an agent uploads in three steps, and the last bytes that it sent count", async () => {
    const bus = await start();
    const { codex, claude } = bus;
    const { upload_id, upload_url } = await codex.call("create_file_upload", {
      filename: "site.html",
      collection: "Web",
    });
    expect(await codex.outcome("finalize_file_upload", { upload_id })).toBe("conflict");
    await fetch(upload_url, { method: "PUT", body: "first" });
    const body = "x".repeat(3 << 20);
    expect(await (await fetch(upload_url, { method: "PUT", body })).json()).toMatchObject({
      upload_id,
      size: body.length,
    });
    expect(await claude.outcome("finalize_file_upload", { upload_id })).toBe("not_found");

    const file = await codex.call("finalize_file_upload", { upload_id });
    expect(file).toMatchObject({ name: "site.html", size: body.length, collections: ["Web"], owner: "codex" });
    expect((await fetch(upload_url, { method: "PUT", body: "late" })).status).toBe(404);
    await until(async () => (await bus.stored()).length === 1);
    expect(await (await fetch(file.url)).text()).toHaveLength(body.length);
  });

  test("bytes whose upload is never finalized are removed", async () => {
    const bus = await start();
    const { upload_id, upload_url } = await bus.codex.call("create_file_upload", { filename: "a.bin" });
    await fetch(upload_url, { method: "PUT", body: "forgotten" });
    expect(await bus.stored()).toHaveLength(1);
    await bus.advance(2 * HOUR);
    expect(await bus.stored()).toEqual([]);
    expect(await bus.codex.outcome("finalize_file_upload", { upload_id })).toBe("not_found");
  });

  test("another item's image is served by its address alone, until that item is destroyed", async () => {
    const bus = await start();
    const { services } = bus.app;
    const term = await bus.codex.call("create_term", { term: "logo", definition: "ours" });
    await expect(storeImage({ services }, Buffer.from("<svg/>"))).rejects.toMatchObject({ code: "invalid" });
    const image = await storeImage({ services }, PNG);
    expect((await fetch(bus.url + image.path)).status).toBe(404);

    await services.write(SERVER, (change) => attachBlob(change, image, term));
    const served = await fetch(bus.url + image.path);
    expect([served.headers.get("content-type"), await bytesOf(served)]).toEqual(["image/png", PNG]);
    await bus.codex.call("delete_term", { id: term.id, permanent: true });
    expect((await fetch(bus.url + image.path)).status).toBe(404);
    await until(async () => (await bus.stored()).length === 0);
  });
});

s3Suite("a bucket that refuses the key", (start) => {
  test("makes an upload unavailable, with the reason in the log, and leaves nothing behind", async () => {
    const bus = await start({ S3_SECRET_ACCESS_KEY: "wrong" });
    expect(await bus.codex.upload("/files", "a.txt", "x")).toMatchObject({ status: 503, error: "unavailable" });
    expect(JSON.stringify(bus.log)).toContain("SignatureDoesNotMatch");
    expect(await bus.stored()).toEqual([]);
  });
});

test("a file at the limit is taken, and one a byte longer is refused", async () => {
  const bus = await startWorkspace({ MAX_UPLOAD_MB: 1 });
  expect(await bus.owner.upload("/files", "a.bin", Buffer.alloc(2 ** 20 + 1))).toMatchObject({
    status: 413,
    detail: expect.stringContaining("1 MB"),
  });
  expect(filesOnDisk(bus)).toEqual([]);
  expect(await bus.owner.upload("/files", "a.bin", Buffer.alloc(2 ** 20))).toMatchObject({ status: 201 });
});

test("an upload is refused without waiting for its end: too long, declared or not, or from a stranger", async () => {
  const bus = await startWorkspace({ MAX_UPLOAD_MB: 0.01 });
  const { token } = await bus.register("grok");
  for (const [headers, sent, error] of [
    [{ "content-length": 1e9 }, 10, "too_long"],
    [{}, 20_000, "too_long"],
    [{ authorization: "Bearer ab_unknown" }, 10, "unauthorized"],
    [{ authorization: `Bearer ${token}` }, 10, "forbidden"],
  ]) {
    const { sending, answer } = openUpload(bus, headers);
    sending.write(PART + "x".repeat(sent));
    expect(await answer()).toMatchObject({ error });
    sending.destroy();
  }
  expect(filesOnDisk(bus)).toEqual([]);
});

test("an upload that is abandoned halfway leaves nothing behind", async () => {
  const bus = await startWorkspace();
  const { sending } = openUpload(bus);
  sending.write(PART + "x".repeat(200_000));
  await until(() => filesOnDisk(bus).length === 1);
  sending.destroy();
  await until(() => filesOnDisk(bus).length === 0);
  expect((await bus.codex.call("list_files")).files).toEqual([]);
  expect(bus.log.filter(({ err }) => err)).toEqual([]);
});

test.each([
  ["no closing boundary", `${PART}cut`, /malformed/],
  ["no parts at all", "hello", /malformed/],
  ["two files", `${PART}one\r\n${PART}two\r\n--b--\r\n`, /one file/],
  ["another field name", `${PART.replace('name="file"', 'name="upload"')}one\r\n--b--\r\n`, /named file/],
  ["no file", '--b\r\nContent-Disposition: form-data; name="file"\r\n\r\na.txt\r\n--b--\r\n', /holds no file/],
])("a form with %s is refused with the cause, and leaves nothing behind", async (_, body, detail) => {
  const bus = await startWorkspace();
  const { sending, answer } = openUpload(bus);
  sending.end(body);
  expect(await answer()).toEqual({ error: "invalid", detail: expect.stringMatching(detail) });
  expect(filesOnDisk(bus)).toEqual([]);
});

test("what a killed server was receiving is swept away", async () => {
  const bus = await startWorkspace();
  const incoming = join(bus.env.AGENT_BUS_DATA_DIR, "files/incoming");
  mkdirSync(incoming, { recursive: true });
  writeFileSync(join(incoming, "left"), "half");
  await bus.advance(2 * HOUR);
  expect(filesOnDisk(bus)).toEqual([]);
});

test("a page on another site cannot upload with a person's cookie", async () => {
  const bus = await startWorkspace();
  const body = new FormData();
  body.set("file", new File(["x"], "a.txt"));
  const post = (path, origin) =>
    fetch(bus.url + path, { method: "POST", body, headers: { cookie: bus.owner.cookie, origin } });
  expect((await post("/chat/api/files", "https://elsewhere.example")).status).toBe(403);
  expect((await post("/chat/api/terms", bus.url)).status).toBe(400);
});

test("the built program, whose libraries are bundled, takes an upload and reads it", async () => {
  const bus = await startWorkspace();
  await bus.stop();
  await spawnServer({ env: bus.env });
  expect(await uploadAndRead(bus.codex, "a.pdf", makePdf(["walrus"]))).toMatchObject({ text_status: "searchable" });
});
