import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { standIn, startBus, until } from "#test";
import {
  accessibilityProblems,
  browserSuite,
  button,
  clickInFrame,
  DESKTOP,
  openPage,
  PHONE,
} from "../support/browser.ts";
import { PNG } from "../support/images.ts";

const SIZES = [
  ["a phone", PHONE],
  ["a desktop", DESKTOP],
];

/** Writes down what it could reach. */
const PROBE = `<p id="report"></p><script>
const body = JSON.stringify({ title: "Planted", content: "x" });
const attempt = (read) => Promise.resolve().then(read).then(() => "reached", () => "refused");
Promise.all([
  self.origin,
  attempt(() => document.cookie),
  attempt(() => localStorage.length),
  attempt(() => (top === window ? Promise.reject() : top.document.title)),
  attempt(() => fetch("/chat/api/session", { credentials: "include" })),
  attempt(() => fetch("/chat/api/artifacts", { method: "POST", mode: "no-cors", credentials: "include", body })),
]).then((outcomes) => { report.textContent = "Tried: " + outcomes.join(" "); });
</script>`;

async function withArtifact(fields) {
  const bus = await startBus({ toolsets: ["bus", "workspace"] });
  const made = await bus.codex.call("create_artifact", { title: "Runbook", visibility: "workspace", ...fields });
  const read = () => bus.codex.call("get_artifact", { id: made.id });
  return { bus, made, read, path: `/chat/artifacts/${made.id}` };
}

const press = (page, name) => button(page, name).click();
const contentOf = (page) => page.getByRole("textbox", { name: "Content" });

async function create(page, title, type) {
  await press(page, "New artifact");
  await page.getByRole("dialog").getByLabel("Title").fill(title);
  await page.getByRole("dialog").getByLabel("Type").selectOption(type);
  await press(page, "Create");
  await contentOf(page).waitFor();
}

async function save(page) {
  await press(page, "Save");
  await page.getByRole("button", { name: "Done" }).waitFor();
}

browserSuite("artifacts", () => {
  test("on a phone, a person writes a document with an image, and restores an earlier version", async () => {
    const bus = await startBus();
    const page = await openPage(bus, "/chat/artifacts", { viewport: PHONE });
    await create(page, "Runbook", "markdown");
    await contentOf(page).fill("## Restart\n\n");
    await page.locator("input[type=file]").setInputFiles({ name: "plan [b].png", mimeType: "image/png", buffer: PNG });
    await until(async () => (await contentOf(page).inputValue()).includes("/images/"));
    await press(page, "Preview");
    await page.getByRole("heading", { name: "Restart" }).waitFor();
    await until(() => page.getByRole("img", { name: "plan b" }).evaluate((image) => image.naturalWidth === 1));
    expect(await accessibilityProblems(page)).toEqual([]);
    await save(page);
    await press(page, "Done");

    await press(page, "Earlier versions");
    await page.getByRole("dialog").getByRole("heading", { name: "Runbook", level: 1 }).waitFor();
    expect(await accessibilityProblems(page)).toEqual([]);
    await press(page, "Restore");
    await page.getByRole("dialog").waitFor({ state: "detached" });
    expect((await bus.owner.call("get_artifact", { id: "Runbook" })).content).toBe("# Runbook\n\n");

    await page.getByRole("link", { name: "Back to Artifacts" }).click();
    await page.getByRole("link", { name: "Runbook" }).waitFor();
    expect(await accessibilityProblems(page)).toEqual([]);
    expect(page.errors).toEqual([]);
  });

  test("a pasted or dropped image goes in at the caret", async () => {
    const { bus, path } = await withArtifact({ content: "before\nafter" });
    const page = await openPage(bus, `${path}?edit=true`);
    await contentOf(page).evaluate((area) => area.setSelectionRange(7, 7));
    for (const way of ["paste", "drop"]) {
      await contentOf(page).evaluate(
        (area, [way, bytes]) => {
          const data = new DataTransfer();
          data.items.add(new File([new Uint8Array(bytes)], `${way}.png`, { type: "image/png" }));
          const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
          area.dispatchEvent(way === "paste" ? new ClipboardEvent(way, init) : new DragEvent(way, init));
        },
        [way, [...PNG]],
      );
      await page.getByRole("img", { name: way }).waitFor();
    }
    expect(await contentOf(page).inputValue()).toMatch(/^before\n!\[paste\]\(\S+\)\n!\[drop\]\(\S+\)\nafter$/);
    expect(await accessibilityProblems(page)).toEqual([]);
  });

  test("a draft outlasts a reload and a conflict, and both texts are kept", async () => {
    const { bus, made, read, path } = await withArtifact({ content: "first" });
    const page = await openPage(bus, path);
    await press(page, "Edit");
    await contentOf(page).fill("mine");
    await page.goto(path);
    expect(await contentOf(page).inputValue()).toBe("mine");

    // Theirs arrives while ours is on its way.
    const theirsFirst = (route) =>
      bus.codex.call("update_artifact", { id: made.id, content: "theirs" }).then(() => route.continue());
    await page.route((url) => url.pathname.endsWith(`/api/artifacts/${made.id}`), theirsFirst, { times: 1 });
    await page.keyboard.press("Control+s");
    await page.getByText("codex changed this while you were editing").waitFor();
    expect([await contentOf(page).inputValue(), (await read()).content]).toEqual(["mine", "theirs"]);

    await press(page, "Keep mine");
    await save(page);
    expect((await read()).content).toBe("mine");
    expect((await bus.codex.call("get_artifact_version", { id: made.id, number: 2 })).content).toBe("theirs");
  });

  test("an interactive page keeps its state over a reload, follows an agent, and shows it to a stranger", async () => {
    const bus = await startBus();
    const page = await openPage(bus, "/chat/artifacts");
    const counter = (at, clicks) => at.getByRole("button", { name: `Clicks: ${clicks}` });
    const frame = page.frameLocator("iframe");
    const read = () => bus.owner.call("get_artifact", { id: "Counter" });
    await create(page, "Counter", "html");
    await press(page, "Done");
    await page.getByRole("button", { name: "Edit" }).waitFor();
    for (const clicks of [0, 1, 2]) await clickInFrame(counter(frame, clicks));
    await until(async () => (await read()).state?.clicks === 3);
    page.on("dialog", (dialog) => dialog.accept());
    await page.reload();
    await counter(frame, 3).waitFor();
    expect((await read()).version).toBe(1);

    const shared = await bus.owner.call("update_artifact", {
      id: "Counter",
      state: { clicks: 7 },
      visibility: "public",
    });
    await counter(frame, 7).waitFor();
    const stranger = await openPage(bus, shared.view_url, { as: null });
    await clickInFrame(counter(stranger.frameLocator("iframe"), 7));
    await stranger.getByRole("link", { name: "Full page" }).click();
    await counter(stranger, 7).waitFor();
    expect([page.errors, stranger.errors]).toEqual([[], []]);
  });

  test("an artifact's script reaches neither the cookie nor the API, wherever a signed-in person opens it", async () => {
    const { bus, made, path } = await withArtifact({ type: "html", content: PROBE, visibility: "public" });
    const page = await openPage(bus);
    for (const address of [path, `${path}?edit=true`, made.view_url, made.share_url]) {
      await page.goto(address);
      const report = (address === made.share_url ? page : page.frameLocator("iframe")).getByText("Tried:");
      expect(await report.textContent(), address).toBe("Tried: null refused refused refused refused refused");
    }

    // Served over HTTPS, the policy would let those requests out. Then the API itself must refuse them.
    const unguarded = await openPage(bus, path, { bypassCSP: true });
    const report = await unguarded.frameLocator("iframe").getByText("Tried:").textContent();
    expect(report).toBe("Tried: null refused refused refused refused reached");
    expect((await bus.owner.call("list_artifacts")).count).toBe(1);
  });

  test("a link in an HTML page opens in a tab of its own, for a member and on a share", async () => {
    const site = await standIn((_request, response) => response.end("elsewhere"));
    const content = `<a href="${site.url}"><b>Source</b></a>`;
    const { bus, made, path } = await withArtifact({ type: "html", content, visibility: "public" });
    const page = await openPage(bus);
    for (const address of [path, made.view_url]) {
      await page.goto(address);
      const opened = page.waitForEvent("popup");
      await clickInFrame(page.frameLocator("iframe").getByText("Source"));
      expect(await (await opened).getByText("elsewhere").textContent()).toBe("elsewhere");
    }
  });

  test("a reader sees an agent's edits as they come, even after a text that stalls the parser, and downloads it", async () => {
    const { bus, made, path } = await withArtifact({ content: "- ".repeat(100_000) });
    const page = await openPage(bus, path);
    await page.getByRole("region", { name: "Preview" }).getByRole("status", { name: "Loading" }).waitFor();
    const edit = (fields) => bus.codex.call("update_artifact", { id: made.id, ...fields });
    await edit({ content: `[To the end](#last)\n${"Caf&eacute;\n".repeat(2500)}\n## Last` });
    await page.getByRole("link", { name: "To the end" }).click();
    await until(async () => (await page.getByRole("heading", { name: "Last" }).boundingBox()).y < DESKTOP.height);

    const content = "def feed():\r\n    return 'é'\r\n";
    await edit({ title: "feed.py", type: "code", language: "python", content });
    await page.locator(".hljs-keyword", { hasText: "def" }).waitFor();
    expect(await accessibilityProblems(page)).toEqual([]);
    await press(page, "Copy or download");
    const started = page.waitForEvent("download");
    await page.getByRole("menuitem", { name: "Download" }).click();
    const file = await started;
    expect([file.suggestedFilename(), await text(await file.createReadStream())]).toEqual(["feed.py", content]);
    expect(page.errors).toEqual([]);
  });

  test.each(SIZES)("on %s, a stranger opens a share with its password, until it is taken back", async (_, viewport) => {
    const type = viewport === PHONE ? "markdown" : "html";
    const { bus, read, path } = await withArtifact({ type, content: "restart the walrus" });
    const page = await openPage(bus, path, { viewport });
    const choose = async (visibility) => {
      await page.getByRole("button", { name: /^Visibility/ }).click();
      await page.getByRole("menuitemradio", { name: visibility }).click();
      await until(async () => (await read()).visibility === visibility.toLowerCase());
    };
    await press(page, "Share");
    await page.getByLabel("Password for the link").fill("open the gate");
    await press(page, "Set password");
    await page.getByText("The link asks for a password").waitFor();
    await choose("Unlisted");
    const link = await page.getByRole("figure", { name: "the link", exact: true }).textContent();
    expect(await accessibilityProblems(page)).toEqual([]);

    const stranger = await openPage(bus, link, { as: null, viewport });
    const enter = (password) =>
      stranger
        .getByLabel("Password")
        .fill(password)
        .then(() => press(stranger, "Open"));
    await enter("let me in");
    await stranger.getByText("That is not the password").waitFor();
    expect(await accessibilityProblems(stranger)).toEqual([]);
    await enter("open the gate");
    await (type === "html" ? stranger.frameLocator("iframe") : stranger).getByText("restart the walrus").waitFor();
    expect(await accessibilityProblems(stranger)).toEqual([]);

    await choose("Private");
    await stranger.reload();
    await stranger.getByRole("heading", { name: "Nothing is shared here" }).waitFor();
  });
});
