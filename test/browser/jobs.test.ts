import { expect, test } from "vitest";
import { MINUTE } from "#kernel";
import { addWorker, jobOn, startJobs, until, workerClient } from "#test";
import { accessibilityProblems, browserSuite, button, isGone, openPage, shows } from "../support/browser.ts";

const region = (page, name) => page.getByRole("region", { name, exact: true });

browserSuite("jobs in a browser", () => {
  test("a worker is added, a job is made, and its page follows it to the result", async () => {
    const bus = await startJobs();
    await bus.owner.upload("/files", "<b>demo.webm", "a video");
    const page = await openPage(bus, "/chat/automations");
    await page.getByText("Jobs", { exact: true }).click();
    await shows(page, "There are no workers");
    await button(page, "Add a worker").click();
    await page.getByLabel("Name").fill("studio");
    await page.getByLabel("Jobs that it takes").selectOption("media");
    await button(page, "Add").click();
    const [token] = /abw_\S+/.exec(await page.getByRole("figure", { name: "the command" }).innerText());
    await button(page, "Done").click();

    await button(page, "New job").click();
    await page.getByLabel("Operation").selectOption("media.trim");
    await button(page, "Start").click();
    await shows(page, "needs start_seconds, end_seconds or both");
    await page.getByLabel("To (seconds)").fill("2.5");
    expect(await accessibilityProblems(page)).toEqual([]);
    await button(page, "Start").click();
    await shows(page, "No media worker is online");

    const worker = workerClient(bus, token, "media");
    const held = await worker.claim();
    expect(held.order).toEqual({ operation: "media.trim", source: "webm", format: "webm", end_seconds: 2.5 });
    await worker.output(held);
    await shows(region(page, "Result"), "<b>demo (trimmed).webm");
    expect(await region(page, "Timeline").getByRole("listitem").allInnerTexts()).toEqual(
      [/Queued\s+owner/, /Claimed\s+studio/, /Completed\s+studio/].map((step) => expect.stringMatching(step)),
    );
    expect(await accessibilityProblems(page)).toEqual([]);

    await page.getByRole("link", { name: "Back to Jobs" }).click();
    await shows(region(page, "Workers"), "Online");
    await shows(region(page, "Jobs").getByRole("list"), "Completed");
    expect(await accessibilityProblems(page)).toEqual([]);
    await button(page, "Revoke studio").click();
    await button(page.getByRole("dialog"), "Revoke").click();
    await shows(page, "There are no workers");
  });

  test("a dead letter is found, retried and cancelled, and another person sees none of it", async () => {
    const bus = await startJobs();
    const worker = await addWorker(bus);
    await jobOn(bus.codex, "huge.pptx");
    for (let attempts = 0; attempts < 4; attempts++) {
      await worker.fail(await worker.claim(), true, "soffice was killed.");
      await bus.advance(10 * MINUTE);
    }
    await jobOn(bus.codex, "next.docx");

    const page = await openPage(bus, "/chat/automations/jobs");
    await shows(page, "next.docx");
    await page.getByLabel("Status").selectOption("dead_letter");
    await isGone(page.getByText("next.docx"));
    await page.getByRole("link", { name: "huge.pptx" }).click();
    await shows(page, "All 4 attempts broke off");
    await shows(region(page, "Timeline"), "soffice was killed.");
    await button(page, "Retry").click();
    await button(page, "Cancel").click();
    await until(async () => (await bus.codex.call("list_agent_jobs", { status: "cancelled" })).jobs.length === 1);
    expect(page.errors).toEqual([]);

    const other = await openPage(bus, "/chat/automations/jobs", { as: await bus.addPerson("ada") });
    await shows(other, "No jobs");
    await shows(other, "office-1");
    expect(await other.getByRole("button", { name: /Add a worker|Revoke/ }).count()).toBe(0);
  });
});
