import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { makePdf, standIn, startWorkspace, until } from "#test";
import { accessibilityProblems, browserSuite, DESKTOP, openPage, PHONE } from "../support/browser.ts";

const SIZES = [
  ["a phone", PHONE],
  ["a desktop", DESKTOP],
];

const pick = (page, files) =>
  page.locator("input[type=file]").setInputFiles(
    Object.entries(files).map(([name, content]) => ({
      name,
      mimeType: "application/octet-stream",
      buffer: Buffer.from(content),
    })),
  );
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

browserSuite("the Files page", () => {
  test.each(SIZES)("on %s, a person uploads files, shares them and finds a passage", async (_, viewport) => {
    const bus = await startWorkspace();
    const page = await openPage(bus, "/chat/files", { viewport });
    await page.getByText("No files yet").waitFor();
    await pick(page, {
      "runbook.pdf": makePdf(["the cover", "restart the walrus"]),
      "scan.pdf": makePdf([null]),
      "notes.txt": "hello",
    });
    await page.getByText("2 pages").waitFor();
    await page.getByText("Not searchable. It has no text").waitFor();

    await press(page, "Search inside files");
    await page.getByLabel("Words or a question").fill("how do I restart it?");
    await page.getByRole("link", { name: "runbook.pdf, page 2" }).click();
    await page.getByRole("region", { name: "Text" }).getByText("restart the walrus").waitFor();
    expect(await accessibilityProblems(page)).toEqual([]);
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("link", { name: "Download" }).click(),
    ]);
    expect(download.suggestedFilename()).toBe("runbook.pdf");
    expect(await text(await download.createReadStream())).toMatch(/^%PDF/);

    await page.getByRole("link", { name: "Back to Files" }).click();
    for (const name of ["notes.txt", "scan.pdf"]) await page.getByLabel(`Select ${name}`).check();
    expect(await accessibilityProblems(page)).toEqual([]);
    await press(page, "Get links");
    await page.getByLabel("Works").selectOption("forever");
    await press(page, "Make the links");
    const url = await page.getByRole("figure", { name: "the link to notes.txt" }).innerText();
    expect(await (await fetch(url)).text()).toBe("hello");
    await press(page, "Close");
    expect(page.errors).toEqual([]);
  });

  test("an upload shows its progress and can be cancelled, and one that is too large is not sent", async () => {
    const bus = await startWorkspace({ MAX_UPLOAD_MB: 2 });
    const page = await openPage(bus, null);
    // The page reads the size limit apart from the list, and sends any file until it has it.
    const [limit] = await Promise.all([page.waitForResponse(/\/api\/files\?limit=1$/), page.goto("/chat/files")]);
    await limit.finished();
    await page.getByText("No files yet").waitFor();
    const line = await page.context().newCDPSession(page);
    await line.send("Network.emulateNetworkConditions", {
      offline: false,
      latency: 0,
      downloadThroughput: -1,
      uploadThroughput: 20_000,
    });
    await pick(page, { "slow.bin": Buffer.alloc(2 << 20), "huge.bin": Buffer.alloc(3 << 20) });
    await page.getByText("A file may be at most 2 MB.").waitFor();
    await until(async () => Number(await page.getByRole("progressbar").getAttribute("aria-valuenow")) > 0);
    await press(page, "Cancel slow.bin");
    await page.getByRole("progressbar").waitFor({ state: "detached" });
    expect((await bus.owner.call("list_files")).files).toEqual([]);
  });

  test("a user's file runs no script, whether it is opened or loaded by a page of ours", async () => {
    const bus = await startWorkspace();
    const script = "localStorage.ran = 'yes'";
    const store = async (name, content, fields) => (await bus.codex.upload("/files", name, content, fields)).url;
    const page = await openPage(bus, "/chat/files");
    const loaded = await page.evaluate(
      (src) =>
        new Promise((end) =>
          document.head.append(
            Object.assign(document.createElement("script"), {
              src,
              onload: () => end(true),
              onerror: () => end(false),
            }),
          ),
        ),
      await store("a.js", script),
    );
    expect(loaded).toBe(false);

    const html = `<script>${script}</script>`;
    const svg = `<svg xmlns="http://www.w3.org/2000/svg">${html}</svg>`;
    for (const url of [await store("a.html", html), await store("a.svg", svg)]) {
      await expect(page.goto(url)).rejects.toThrow(/Download is starting/);
    }
    await page.goto(await store("a.html", html, { mime_type: "text/plain" }));
    await page.goto("/chat/files");
    expect(await page.evaluate(() => localStorage.ran)).toBeUndefined();
  });
});

browserSuite("the Models settings", () => {
  test.each(SIZES)("on %s, an administrator points a role at a model and tests it", async (_, viewport) => {
    const endpoint = await standIn((_request, response) => response.end('{"data":[{"embedding":[1,0]}]}'));
    const page = await openPage(await startWorkspace(), "/chat/settings", { viewport });
    await press(page, "Choose the embedding model");
    const dialog = page.getByRole("dialog");
    await dialog.getByLabel("Model", { exact: true }).fill("meanings");
    await dialog.getByLabel("Endpoint").fill(endpoint.url);
    await dialog.getByLabel("Key").fill("sk-1");
    expect(await accessibilityProblems(page)).toEqual([]);
    await press(page, "Save");
    await press(page, "Test the embedding model");
    await page.getByText("meanings answered").waitFor();
    expect(endpoint.requests).toMatchObject([{ url: "/embeddings", headers: { authorization: "Bearer sk-1" } }]);
  });
});
