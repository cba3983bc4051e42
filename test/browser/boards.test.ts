import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { startBus } from "#test";
import { accessibilityProblems, browserSuite, button, isGone, openPage, shows } from "../support/browser.ts";
import { FLOWCHART } from "../support/flowchart.ts";
import { PNG } from "../support/images.ts";

const start = () => startBus({ toolsets: ["bus", "workspace"] });
const eventually = (read) => expect.poll(read, { timeout: 30_000 });
const isSaved = (page) => page.getByText("Saved", { exact: true }).waitFor();

async function drag(page, [x, y], to) {
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 3 });
  await page.mouse.up();
}

/** Draws a rectangle, and writes in it. */
async function drawBox(page, [x, y], label) {
  await page.keyboard.press("r");
  await drag(page, [x, y], [x + 160, y + 70]);
  await page.keyboard.press("Enter");
  await page.locator("textarea.excalidraw-wysiwyg").fill(label);
  await page.keyboard.press("Escape");
}

/** The texts in the scene, as Excalidraw's own search finds them. */
async function expectOnCanvas(page, word, count) {
  await page.locator(".excalidraw").focus();
  await page.keyboard.press("Control+f");
  await page.getByPlaceholder("Find text on canvas").fill(word);
  await eventually(() => page.locator(".layer-ui__result-item").count()).toBe(count);
}

browserSuite("boards", () => {
  test("two people and an agent draw at once, one drops offline and returns, and every edit survives", async () => {
    const bus = await start();
    const { codex } = bus;
    const elements = [{ id: "hub", label: "zz hub", x: 0, y: 0 }];
    const { id } = await codex.call("create_whiteboard", { title: "Plan", elements, visibility: "workspace" });
    const text = async () => (await codex.call("get_whiteboard", { id })).text;
    const path = `/chat/whiteboards/${id}`;
    const [owner, pat] = [await openPage(bus, path), await openPage(bus, path, { as: await bus.addPerson("pat") })];
    for (const page of [owner, pat]) await page.locator("canvas.interactive").waitFor();
    await owner.getByRole("img", { name: "Also here: pat" }).waitFor();
    await pat.mouse.move(900, 600);
    await owner.locator("[data-cursor=pat]").waitFor();
    expect((await codex.call("get_canvas", { id })).version, "opening and pointing save nothing").toBe(2);

    // The board's one shape is in the middle of each view.
    const hub = [756, 466];
    await pat.context().setOffline(true);
    await drawBox(pat, [1000, 560], "zz by pat");
    await pat.keyboard.press("a");
    await drag(pat, [1010, 570], [hub[0] + 80, hub[1] + 20]);
    await pat.mouse.click(...hub);
    await pat.getByTestId("color-top-pick-#ffc9c9").click();
    await shows(pat, "Not saved yet");

    await drawBox(owner, [1000, 200], "zz by owner");
    await drag(owner, hub, [hub[0], hub[1] - 100]);
    const drawing = [
      { id: "bot", label: "zz by codex" },
      { from: "hub", to: "bot" },
    ];
    await codex.call("update_whiteboard", { id, elements: drawing });
    await isSaved(owner);
    await pat.context().setOffline(false);
    await isSaved(pat);

    expect(await text()).toContain('"zz by pat" -> "zz hub"');
    expect(await text()).toContain('"zz hub" -> "zz by codex"');
    expect(await text()).toContain('rectangle "zz by owner"');
    const { elements: stored } = await codex.call("get_canvas_elements", { id });
    expect(stored.find((each) => each.id === "hub").state).toMatchObject({ y: -100, backgroundColor: "#ffc9c9" });

    // Undo takes back this person's last change, and nobody else's.
    await owner.keyboard.press("Control+z");
    await eventually(text).toContain('"zz hub" at 0,0');
    for (const page of [owner, pat]) await expectOnCanvas(page, "zz", 4);
    expect(owner.errors).toEqual([]);
  });

  test("a whiteboard shows, takes an image and a file, and exports under the security policy, and asks no other host", async () => {
    const bus = await start();
    const { id, element_count } = await bus.codex.call("create_whiteboard", { title: "Flow", elements: FLOWCHART });
    await bus.codex.call("edit_canvas_elements", {
      id,
      edits: [{ id: "done", set: { link: "https://example.com/" } }],
    });
    const page = await openPage(bus, null);
    const asked = [];
    page.on("request", (request) => asked.push(request.url()));
    // Without these, Excalidraw uses a file input and a download, which a test can drive.
    await page.addInitScript(() => ["showOpenFilePicker", "showSaveFilePicker"].map((name) => delete window[name]));
    await page.goto("/chat/whiteboards");
    await shows(page, "Flow");
    expect(asked.join(), "Excalidraw waits until a board is opened").not.toContain("editor-");
    await page.getByRole("link", { name: "Flow" }).click();
    await page.locator("canvas.interactive").waitFor();

    const choosing = page.waitForEvent("filechooser");
    await page.locator("label:has([data-testid=toolbar-image])").click();
    await (await choosing).setFiles({ name: "dot.png", mimeType: "image/png", buffer: PNG });
    await eventually(async () => (await bus.codex.call("get_whiteboard", { id })).text).toContain("] image at");
    const elements = [{ id: "dropped", type: "ellipse", x: -400, y: 0, width: 90, height: 90 }];
    const dataTransfer = await page.evaluateHandle(
      (text) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], "more.excalidraw"));
        return transfer;
      },
      JSON.stringify({ type: "excalidraw", elements }),
    );
    await page.locator(".excalidraw").dispatchEvent("drop", { dataTransfer });
    await eventually(async () => (await bus.codex.call("get_whiteboard", { id })).text).toContain("[dropped]");
    await page.getByRole("link", { name: "Back to Whiteboards" }).click();
    await shows(page, `${element_count + 2} elements`);
    await page.goBack();
    await isSaved(page);
    await Promise.all([page.waitForResponse(/\/images\//), page.reload()]);
    await page.locator("label:has([data-testid=toolbar-eraser])").click();
    await page.getByTestId("main-menu-trigger").click();
    await page.getByTestId("image-export-button").click();
    const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export to SVG").click()]);
    expect(await readFile(await download.path(), "utf8")).toMatch(/font\/woff2;base64,d09GMg.*All green/s);

    expect(asked.join()).toContain("Excalifont");
    expect(asked.filter((url) => !url.replace("blob:", "").startsWith(bus.url))).toEqual([]);
    expect(page.errors).toEqual([]);
  });

  test("two people and an agent fill one wall at once, and edits made offline outlast a closed tab", async () => {
    const bus = await start();
    const { codex } = bus;
    const owner = await openPage(bus, "/chat/cards");
    await button(owner, "New card wall").click();
    await owner.getByLabel("Title").fill("Ideas");
    await button(owner, "Add").click();
    await shows(owner, "No cards yet");
    const { id } = await bus.owner.call("update_card_board", { id: "Ideas", visibility: "workspace" });
    await codex.call("add_cards", { id, cards: ["first", "second", "third"] });
    const path = `/chat/cards/${id}`;
    const pat = await openPage(bus, path, { as: await bus.addPerson("pat") });
    await pat.getByLabel("Text of card 1").click();
    await owner.locator("[data-cursor=pat]").waitFor();

    await pat.context().setOffline(true);
    await pat.getByLabel("Text of card 1").fill("first, reworded");
    await pat.mouse.dblclick(300, 560);
    await pat.keyboard.type("by pat");
    await shows(pat, "Not saved yet");

    await owner.getByRole("article", { name: "Card 1" }).getByRole("button", { name: "Colour" }).click();
    await owner.getByRole("menuitem", { name: "Blue" }).click();
    await isGone(owner.getByRole("menu"));
    const handle = await owner.getByRole("button", { name: "Move card 1" }).boundingBox();
    await drag(owner, [handle.x + 20, handle.y + 10], [handle.x + 720, handle.y + 10]);
    await button(owner, "Delete card 2").click();
    await isSaved(owner);
    await codex.call("add_cards", { id, cards: [{ text: "by codex", color: "green" }] });
    await pat.context().setOffline(false);
    await isSaved(pat);

    const cards = async () => (await codex.call("get_item", { id })).text.split("\n");
    const all = ["1. second (yellow)", "2. first, reworded (blue)", "3. by codex (green)", "4. by pat (yellow)"];
    expect(await cards()).toEqual(all);
    for (const page of [owner, pat])
      for (const [index, line] of all.entries())
        await eventually(() => page.getByLabel(`Text of card ${index + 1}`).inputValue()).toBe(
          line.slice(3).split(" (")[0],
        );
    expect(await accessibilityProblems(owner)).toEqual([]);

    await pat.context().setOffline(true);
    await pat.getByRole("button", { name: "Move card 4" }).focus();
    for (let step = 0; step < 3; step++) await pat.keyboard.press("Shift+ArrowUp");
    await pat.getByLabel("Text of card 1").fill("by pat, on a train");
    await shows(pat, "Not saved yet");
    const context = pat.context();
    await Promise.all([pat.waitForEvent("close"), pat.close({ runBeforeUnload: true })]);
    await context.setOffline(false);
    await (await context.newPage()).goto(path);
    await eventually(async () => (await cards())[0]).toBe("1. by pat, on a train (yellow)");
    expect(owner.errors).toEqual([]);
  });
});
