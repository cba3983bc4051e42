import { expect, test } from "vitest";
import { startBus } from "#test";
import { accessibilityProblems, browserSuite, button, openPage, PHONE, shows } from "../support/browser.ts";
import { GITHUB_TOKEN, gitHubStandIn } from "../support/github.ts";
import { PNG } from "../support/images.ts";

const lane = (page, name) => page.getByRole("list", { name, exact: true });

browserSuite("the features board", () => {
  test("an idea goes through both gates to a merged pull request, past a failure on its card", async () => {
    const [bus, github] = await Promise.all([startBus(), gitHubStandIn()]);
    const page = await openPage(bus, "/chat/settings");
    await page.getByLabel("Repository").fill("acme/shop");
    await page.getByLabel("GitHub token").fill(GITHUB_TOKEN);
    await page.getByLabel("GitHub API").fill(github.api_url);
    await button(page, "Save GitHub").click();
    await shows(page, "GitHub saved.");

    const board = await openPage(bus, "/chat/feature-requests", { as: await bus.addPerson("pat"), viewport: PHONE });
    await button(board, "New idea").click();
    await board.getByLabel("Title").fill("Dark mode");
    await board.locator("input[type=file]").setInputFiles({ name: "shot.png", mimeType: "image/png", buffer: PNG });
    await button(board, "File idea").click();
    await lane(board, "Ideas").locator("img").waitFor();

    await page.goto("/chat/");
    await page.getByRole("img", { name: "Screenshot 1" }).waitFor();
    github.fail(/POST/, { status: 403, message: "Resource not accessible by personal access token" });
    await button(page, "Approve").click();
    await shows(page, "Opens an issue labelled approved-for-work");
    await button(page.getByRole("dialog"), "Approve").click();
    await shows(lane(board, "Approved"), "Resource not accessible");
    expect(await accessibilityProblems(board)).toEqual([]);

    await page.goto("/chat/feature-requests");
    await page.getByRole("link", { name: "Dark mode" }).click();
    await button(page, "Try again").click();
    await shows(page, "no pull request yet");
    const pull = github.openPull(github.issues[0]);
    await button(page, "Check GitHub now").click();
    await shows(page, pull.head.sha.slice(0, 7));
    expect(await accessibilityProblems(page)).toEqual([]);
    await button(page, "Squash and merge").click();
    await shows(lane(board, "Shipped"), "Dark mode");
    expect([pull.merged, page.errors, board.errors]).toEqual([true, [], []]);
  });

  test("an idea is given to an agent, whose result ships it", async () => {
    const bus = await startBus();
    const { id } = await bus.owner.call("create_feature_request", { title: "Dark mode" });
    const page = await openPage(bus, `/chat/feature-requests/${id}`);
    await button(page, "Approve").click();
    await page.getByLabel("Who builds it").selectOption("codex");
    await button(page.getByRole("dialog"), "Approve").click();
    await shows(page, "Task AB-101");

    await bus.codex.call("post_result", {
      room: "general",
      task_id: "AB-101",
      kind: "text",
      payload: { body: "Built" },
    });
    await button(page.getByRole("article"), "Approve").click();
    await page.getByText("Shipped", { exact: true }).waitFor();
  });
});
