import fc from "fast-check";
import { expect, test } from "vitest";
import { makePdf, startWorkspace, uploadAndRead } from "#test";
import { passagesOf } from "./cutting.ts";
import { LIMITS, readPdf } from "./pdf.ts";

const found = async (client, query) => (await client.call("search_documents", { query })).passages;
const read = (pdf, limits, signal = new AbortController().signal) =>
  readPdf(new Uint8Array(pdf), signal, { ...LIMITS, ...limits });

test("a PDF whose metadata holds a NUL is searchable, and a scan says that it has no text", async () => {
  const { codex } = await startWorkspace();
  const pdf = makePdf(["the cover", null, "restart the wal-\nrus at the caf\xe9"], { info: "/Title (Run\\000book\0)" });
  const file = await uploadAndRead(codex, "runbook.pdf", pdf);
  expect(file).toMatchObject({
    text_status: "searchable",
    pages: 3,
    text_note: "No text was found on 1 of its 3 pages.",
  });
  expect(file.text).toBe("[Page 1]\nthe cover\n\n[Page 3]\nrestart the walrus at the café");
  expect(await found(codex, "walrus cafe")).toMatchObject([{ file_id: file.id, name: "runbook.pdf", page: 3 }]);
  expect((await codex.call("get_file", { id: file.id, page: 2 })).text).toMatch(/^\[Page 3\]/);
  expect((await codex.call("search", { query: "walrus" })).hits).toMatchObject([{ type: "file", id: file.id }]);

  const scan = await uploadAndRead(codex, "scan.pdf", makePdf([null, null]));
  expect(scan).toMatchObject({ text_status: "unreadable", text_note: expect.stringContaining("has no text") });
});

test("a PDF with neither a type nor an extension is known by its bytes, however it comes", async () => {
  const { codex } = await startWorkspace();
  const pdf = makePdf(["the walrus"]);
  expect(await uploadAndRead(codex, "scan", pdf)).toMatchObject({ text_status: "searchable", pages: 1 });

  const { upload_id, upload_url } = await codex.call("create_file_upload", { filename: "sent" });
  await fetch(upload_url, { method: "PUT", body: pdf });
  const files = [
    await codex.call("finalize_file_upload", { upload_id }),
    await codex.call("create_file", { filename: "inline", content_base64: pdf.toString("base64") }),
    await codex.call("create_file", { filename: "note", content_text: "%PDF-1.7 is how one begins" }),
  ];
  expect(files.map(({ mime_type }) => mime_type)).toEqual(["application/pdf", "application/pdf", "text/plain"]);
});

test("a file that cannot be read is kept, and says why", async () => {
  const { codex } = await startWorkspace();
  for (const [name, content, text_status, why] of [
    ["locked.pdf", makePdf(["secret"], { isEncrypted: true }), "unreadable", /password/],
    ["cut.pdf", makePdf(["some text"]).subarray(0, 120), "unreadable", /damaged/],
    ["glyphs.pdf", makePdf(["\0\0 \0"]), "unreadable", /has no text/],
    ["old.txt", Buffer.from("caf\xe9 au lait", "latin1"), "unreadable", /Save it as UTF-8/],
    ["wide.csv", Buffer.from("a,b", "utf16le"), "unreadable", /Save it as UTF-8/],
    ["blank.md", Buffer.from(" \n"), "unreadable", /empty/],
    ["core", Buffer.from([0, 1, 2, 255]), "none", /Only PDFs and text/],
  ]) {
    const file = await uploadAndRead(codex, name, content);
    expect(file, name).toMatchObject({ text_status, text_note: expect.stringMatching(why) });
    expect(Buffer.from(await (await fetch(file.url)).arrayBuffer())).toEqual(content);
  }
});

test("text is searchable under any extension, with a byte order mark, Windows line ends or a stray NUL", async () => {
  const { codex } = await startWorkspace();
  const names = ["Dockerfile", "deploy.yaml", "main.ts", "notes.TXT"];
  for (const name of names) await codex.upload("/files", name, "\ufeffwalrus: one\r\ntwo\r\n");
  const passages = await found(codex, "walrus");
  expect(passages.map(({ name }) => name).sort()).toEqual(names);
  expect(passages[0].text).toBe("walrus: one\r\ntwo");
  expect((await uploadAndRead(codex, "crash.log", "a line with one\0 stray NUL")).text).toBe(
    "a line with one\ufffd stray NUL",
  );
});

test("the type that a desktop gives a file does not keep its text from being read", async () => {
  const { codex } = await startWorkspace();
  const statusOf = async (name, content, mime_type) =>
    (await uploadAndRead(codex, name, content, { mime_type })).text_status;
  expect(await statusOf("deploy.sh", "echo walrus", "application/x-shellscript")).toBe("searchable");
  expect(await statusOf("mail.eml", "Subject: walrus", "message/rfc822")).toBe("searchable");
  expect(await statusOf("old.doc", Buffer.from([208, 207, 0]), "application/msword")).toBe("none");
});

test("a long text is searchable to its end, leaves the index when it is made private, and reads back exactly", async () => {
  const { codex, claude } = await startWorkspace();
  const text = `${Array.from({ length: 6000 }, (_, at) => `Line ${at} is about nothing much at all, é 👩‍👩‍👧.`).join("\n")}\nwalrus`;
  const { id } = await uploadAndRead(codex, "long.log", text, { visibility: "workspace" });
  const [passage] = await found(claude, "walrus");
  expect((await claude.call("get_file", { id, part: passage.part })).text).toMatch(/walrus$/);

  let whole = "";
  for (let page = { next_part: 1 }; page.next_part; whole += page.text)
    page = await codex.call("get_file", { id, part: page.next_part });
  expect(whole === text).toBe(true);
  await codex.call("update_file", { id, visibility: "private" });
  expect(await found(claude, "nothing")).toEqual([]);
});

test("passages join to the text that they were cut from, and none is long or ends inside a character", () => {
  const piece = fc.constantFrom("word ", "End. ", "\n", "\n\n", "😀".repeat(301), "字".repeat(333), "。");
  const property = fc.property(fc.array(piece, { maxLength: 200, size: "max" }), (pieces) => {
    const passages = [...passagesOf(pieces.join(""))];
    return (
      passages.join("") === pieces.join("") && passages.every((text) => text.length <= 1200 && text.isWellFormed())
    );
  });
  fc.assert(property, { seed: 8 });
});

test("reading a PDF ends at each limit, keeps the pages before it, and ends when the server stops", async () => {
  const pdf = makePdf(["first page", "second page"]);
  expect(await read(pdf, { chars: 15 })).toMatchObject({
    pages: ["first page"],
    reading: { text_status: "searchable", text_note: expect.stringMatching(/first 1 of its 2 pages.*too much text/) },
  });

  const swelling = makePdf([Buffer.alloc(100 << 20, " ")]);
  expect((await read(swelling, { ms: 0 })).reading.text_note).toMatch(/too long/);
  expect((await read(swelling, { memoryMb: 40 })).reading.text_note).toMatch(/too much memory/);
  await expect(read(swelling, {}, AbortSignal.timeout(1))).rejects.toThrow();
});
