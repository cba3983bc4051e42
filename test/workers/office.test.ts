import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { scratchFolder, standIn, startWorkspace, until, uploadAndRead } from "#test";
import { execute, officeSuite, startWorking } from "./support.ts";

const SECRET = "the words of another file";
const extract = { operation: "office.extract_text" };

const OASIS = {
  office: "office",
  text: "text",
  table: "table",
  draw: "drawing",
  script: "script",
  svg: "svg-compatible",
};
const NAMESPACES = [
  ...Object.entries(OASIS).map(
    ([prefix, name]) => `xmlns:${prefix}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`,
  ),
  'xmlns:of="urn:oasis:names:tc:opendocument:xmlns:of:1.2" xmlns:xlink="http://www.w3.org/1999/xlink"',
  'xmlns:ooo="http://openoffice.org/2004/office" xmlns:dom="http://www.w3.org/2001/xml-events"',
].join(" ");

const flat = (kind, body, head = "") => `<?xml version="1.0" encoding="UTF-8"?>
<office:document ${NAMESPACES} office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.${kind}">
${head}<office:body><office:${kind}>${body}</office:${kind}></office:body></office:document>`;
const p = (text) => `<text:p>${text}</text:p>`;
const frame = (inside) =>
  `<draw:frame svg:width="9cm" svg:height="2cm" text:anchor-type="as-char">${inside}</draw:frame>`;
const sheet = (name, ...cells) =>
  `<table:table table:name="${name}"><table:table-row>${cells.join("")}</table:table-row></table:table>`;
const cell = (text, more = "") => `<table:table-cell ${more}>${p(text)}</table:table-cell>`;

/** A document and a spreadsheet that reach, in each way that they can, for a file and a server of the test's own. */
async function reachingFiles() {
  const [folder, server] = [scratchFolder(), await standIn((_, response) => response.end(SECRET))];
  const [secret, trace] = [join(folder, "secret.txt"), join(folder, "macro-ran")];
  writeFileSync(secret, SECRET);
  const picture = join(folder, "secret.svg");
  writeFileSync(
    picture,
    `<svg xmlns="http://www.w3.org/2000/svg" width="300" height="40"><text y="20">${SECRET}</text></svg>`,
  );
  const targets = [pathToFileURL(secret).href, pathToFileURL(picture).href, `${server.url}/linked`];
  const macro = `<office:scripts><office:script script:language="ooo:Basic"><ooo:libraries>
    <ooo:library-embedded ooo:name="Standard"><ooo:module ooo:name="M"><ooo:source-code>Sub Main\nMkDir "${trace}"\nEnd Sub</ooo:source-code></ooo:module></ooo:library-embedded>
    </ooo:libraries></office:script><office:event-listeners><script:event-listener script:language="ooo:script" script:event-name="dom:load"
    xlink:href="vnd.sun.star.script:Standard.M.Main?language=Basic&amp;location=document"/></office:event-listeners></office:scripts>`;
  const links = targets.map(
    (href, at) =>
      `<text:section text:name="s${at}"><text:section-source xlink:href="${href}" text:filter-name="Text"/>${p("kept")}</text:section>${p(frame(`<draw:image xlink:href="${href}" xlink:type="simple"/>`))}`,
  );
  const formulas = targets.map(
    (href) => `<table:table-cell table:formula="of:=COM.MICROSOFT.WEBSERVICE(&quot;${href}&quot;)"/>`,
  );
  return {
    server,
    trace,
    files: {
      "links.fodt": flat("text", links.join(""), macro),
      "formulas.fods": flat("spreadsheet", sheet("S", cell("kept"), ...formulas), macro),
    },
  };
}

const textOf = async ({ codex }, pdf) => (await uploadAndRead(codex, "read.pdf", pdf)).text;

officeSuite("the office worker", () => {
  test("a Word document becomes a PDF that can be searched", async () => {
    const { does, codex } = await startWorking("office");
    const word = await does("--help $(id).txt", "Grüße from the quarterly report", { format: "docx" });
    const { output, bytes } = await does("report.docx", word.bytes);
    expect(bytes.toString("latin1", 0, 5)).toBe("%PDF-");
    const read = () => codex.call("get_file", { id: output.file_id });
    await until(async () => (await read()).text_status !== "reading");
    expect(await read()).toMatchObject({
      name: "report.pdf",
      pages: 1,
      text: expect.stringContaining("Grüße from the quarterly report"),
    });
  });

  test("text is taken from every sheet and slide, and a first page is pictured", async () => {
    const { does } = await startWorking("office");
    const sheets =
      sheet("Costs", cell("é &amp; b"), cell("x", 'table:number-columns-repeated="2"')) + sheet("Notes", cell("late"));
    expect(String((await does("a.fods", flat("spreadsheet", sheets), extract)).bytes)).toBe(
      "# Costs\né & b\tx\tx\n\n# Notes\nlate\n",
    );

    const slides = flat(
      "presentation",
      ["One", "Two"]
        .map((text) => `<draw:page>${frame(`<draw:text-box>${p(text)}</draw:text-box>`)}</draw:page>`)
        .join(""),
    );
    expect(String((await does("a.fodp", slides, extract)).bytes)).toBe("# Slide 1\nOne\n\n# Slide 2\nTwo\n");
    expect((await does("a.fodp", slides, { operation: "office.thumbnail" })).bytes.toString("latin1", 1, 4)).toBe(
      "PNG",
    );
  });

  test("a web page under a document's name fails, and a CSV file's formula stays text", async () => {
    const { does } = await startWorking("office");
    expect(await does("a.docx", "<html><body>A page</body></html>")).toMatchObject({ status: "failed", attempts: 1 });
    expect(String((await does("a.csv", "sum,=1+1\n", extract)).bytes)).toContain("sum\t=1+1");
  });

  test.each([true, false])("links, web formulas and macros reach nothing (sandbox: %s)", async (sandbox) => {
    const [bus, { files, server, trace }] = [await startWorking("office", { sandbox }), await reachingFiles()];
    for (const [name, content] of Object.entries(files)) {
      const text = await textOf(bus, (await bus.does(name, content)).bytes);
      expect(text).toContain("kept");
      expect(text).not.toContain(SECRET);
    }
    expect([server.requests, existsSync(trace)]).toEqual([[], false]);
  });

  test("the same document does make a LibreOffice without those guards show the file and call out", async () => {
    const [{ files, server }, folder] = [await reachingFiles(), scratchFolder()];
    writeFileSync(join(folder, "links.fodt"), files["links.fodt"]);
    const env = { PATH: process.env.PATH, HOME: folder };
    await execute("soffice", ["--headless", "--convert-to", "pdf", "links.fodt"], { cwd: folder, env });
    expect(await textOf(await startWorkspace(), readFileSync(join(folder, "links.pdf")))).toContain(SECRET);
    expect(server.requests).not.toEqual([]);
  });
});
