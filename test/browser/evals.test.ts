import { expect, test } from "vitest";
import { isForJudge, startAssistant, verdict } from "#test";
import { accessibilityProblems, browserSuite, button, isGone, openPage, shows } from "../support/browser.ts";

browserSuite("evals and loops in a browser", () => {
  test("a suite is written, run on two models, and its failure is read side by side", async () => {
    const bus = await startAssistant();
    bus.model.otherwise = (request) =>
      isForJudge(request) ? verdict(90, "Agrees") : request.model === "large" ? "Ten days" : "<b>Soon</b>";
    const page = await openPage(bus, "/chat/runs");
    await page.getByRole("radiogroup", { name: "Kind of run" }).getByText("Evals").click();
    await button(page, "New suite").click();
    await page.getByLabel("Name").fill("Support");
    await button(page, "Create").click();

    await button(page, "New case").click();
    await page.getByLabel("Input").fill("How long do refunds take?");
    await button(page, "Add an assertion").click();
    await button(page, "Add").click();
    await shows(page, "needs text");
    await page.getByLabel("Text 1").fill("ten days");
    expect(await accessibilityProblems(page)).toEqual([]);
    await button(page, "Add").click();
    await button(page, "Paste many").click();
    await page.getByRole("textbox", { name: "Cases" }).fill("When do you open?\tAt nine\nWhere are you?\tIn Oslo\n");
    await button(page, "Add").click();
    await button(page, "Edit case 3").click();
    await button(page.getByRole("dialog"), "Delete").click();
    await isGone(page.getByText("In Oslo").first());

    await button(page, "Run").click();
    await page.getByLabel("Models").fill("small\nlarge");
    await button(page, "Start").click();
    const cards = page.getByRole("list", { name: "Scorecards, best first" }).getByRole("listitem");
    await shows(cards.first(), "2 of 2 passed");
    await shows(cards.last(), "1 of 2 passed");
    await shows(cards.first(), "large");
    await page.getByLabel("Failures only").check();
    await isGone(page.getByText("When do you open?").first());
    await page.getByRole("img", { name: "small failed" }).first().click();
    await shows(page, 'The output lacks "ten days".');
    await shows(page, "<b>Soon</b>");
    expect(await accessibilityProblems(page)).toEqual([]);
    expect(page.errors).toEqual([expect.stringContaining("400")]);
  });

  test("a loop is made and followed round by round, then stopped from its trace", async () => {
    const bus = await startAssistant();
    bus.model.script("Plain words", verdict(40, "Too dull"), { hold: "Bright words" }, verdict(80), { hold: "More" });
    const page = await openPage(bus, "/chat/runs/loops");
    await button(page, "New loop").click();
    await page.getByLabel("Name").fill("Tagline");
    await page.getByLabel("Goal").fill("Write a tagline");
    await page.getByLabel("Target score").fill("90");
    expect(await accessibilityProblems(page)).toEqual([]);
    await button(page, "Create").click();
    await button(page, "Run").click();

    const chart = page.getByRole("figure", { name: "Score by round" });
    const best = page.getByRole("region", { name: "Best candidate" });
    await shows(best, "Plain words");
    (await bus.model.held()).end();
    await shows(best, "Bright words");
    expect(await chart.locator(".sr-only").allTextContents()).toEqual(["Round 1: 40", "Round 2: 80"]);
    await page.getByText("Too dull").first().click();
    await shows(page.getByRole("figure", { name: "Candidate 1" }), "Plain words");
    expect(await accessibilityProblems(page)).toEqual([]);

    await page.getByRole("link", { name: "Trace" }).click();
    await shows(page, "Loop for owner");
    await shows(page.getByRole("region", { name: "Agents at work" }), "ai for owner");
    await button(page, "Stop").click();
    await page.getByRole("link", { name: "Results" }).click();
    await shows(page, "owner stopped this.");
    await shows(best, "Bright words");
    expect(page.errors).toEqual([]);
  });
});
