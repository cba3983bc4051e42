import { expect, test } from "vitest";
import { standIn, startBus, until } from "#test";
import { accessibilityProblems, browserSuite, openPage, PHONE } from "../support/browser.ts";
import { PNG } from "../support/images.ts";

const PAGE =
  '<title>Walrus care</title><meta name="description" content="Tusks"><meta property="og:image" content="/a.png">';

browserSuite("links", () => {
  test("a pasted address gets its preview from this server alone, and can be edited", async () => {
    const site = await standIn(({ url }, response) =>
      url === "/gone" ? response.writeHead(404).end() : response.end(url === "/care" ? PAGE : PNG),
    );
    const bus = await startBus({ settings: { OUTBOUND_ALLOW_HOSTS: "127.0.0.1" } });
    const page = await openPage(bus, "/chat/links", { viewport: PHONE });
    const origins = new Set();
    page.on("request", (request) => origins.add(new URL(request.url()).origin));
    const field = page.getByLabel("Address");
    for (const path of ["/gone", "/care"]) {
      await field.fill(site.url + path);
      await field.press("Enter");
      await until(async () => (await field.inputValue()) === "");
    }
    await page.getByText("No preview. The site answered 404 Not Found.").waitFor();
    const card = page.getByRole("listitem").filter({ hasText: "Walrus care" });
    await until(() => card.locator("img[loading]").evaluate((image) => image.naturalWidth === 1));
    expect(await accessibilityProblems(page)).toEqual([]);

    await page.getByRole("link", { name: "Walrus care" }).click();
    await page.getByLabel("Notes").fill("Read before Monday");
    await page.getByRole("button", { name: "Save", exact: true }).click();
    await page.getByText("Saved.").waitFor();
    await page.locator("input[type=file]").setInputFiles({ name: "shot.png", mimeType: "image/png", buffer: PNG });
    await page.getByRole("img", { name: "Screenshot" }).waitFor();
    expect(await accessibilityProblems(page)).toEqual([]);
    expect((await bus.owner.call("get_link", { id: "Walrus care" })).notes).toBe("Read before Monday");

    await page.getByRole("button", { name: "Delete Walrus care" }).click();
    await until(async () => (await bus.owner.call("list_links")).count === 1);
    expect([...origins]).toEqual([bus.url]);
  });
});
