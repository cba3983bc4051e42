import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { startBus } from "#test";
import {
  accessibilityProblems,
  browserSuite,
  button,
  DESKTOP,
  isGone,
  openPage,
  PHONE,
  shows,
} from "../support/browser.ts";
import { findProgram, suiteNeeding } from "../support/needs.ts";

const commandsOn = (page) => page.getByRole("figure", { name: "the command" }).locator("pre").allTextContents();
const choose = (page, topic) => page.getByRole("radiogroup").getByText(topic).click();

const paste = async (command, env = {}) =>
  (await promisify(execFile)("sh", ["-c", command], { env: { PATH: process.env.PATH, ...env } })).stdout;

browserSuite("the API page", () => {
  suiteNeeding("curl", findProgram("curl"), "its examples", () => {
    test("run as they are with a key made there, and their tool runs show in Activity", async () => {
      const bus = await startBus({ agents: [] });
      const page = await openPage(bus, "/chat/api-guide");
      await page.getByLabel("Key name").fill("laptop");
      const [withoutKey] = await commandsOn(page);
      await button(page, "Make a key").click();
      const key = await page.getByRole("figure", { name: "the key" }).locator("pre").textContent();

      const answers = [];
      for (const topic of ["Artifacts", "To-dos", "Files", "Run tools"]) {
        await choose(page, topic);
        for (const command of await commandsOn(page)) answers.push(await paste(command));
      }
      expect(answers).toHaveLength(16);
      expect(answers.filter((answer) => !answer.includes('"unanswered"'))).toEqual(["Backups run at night.\n"]);
      expect(JSON.parse(answers.at(-1)).result.title).toBe("Finish Chain example");
      const saved = JSON.parse(await paste(withoutKey, { AGENT_BUS_KEY: key }));
      expect(saved).toMatchObject({ owner: "owner", content: "Never restart both servers at once." });

      await page.goto("/chat/activity");
      await shows(page, "ran create_todo");
      await shows(page, "added a to-do: Finish Chain example");
      await choose(page, "Tool runs");
      await isGone(page.getByText("added a to-do").first());
      await shows(page, "ran search");
      expect(page.errors).toEqual([]);
    });
  });

  test.each([PHONE, DESKTOP])("describes each route's arguments, accessibly at $width px", async (viewport) => {
    const page = await openPage(await startBus({ agents: [] }), "/chat/api-guide", { viewport });
    await choose(page, "To-dos");
    await page.locator("summary", { hasText: "/todos" }).first().click();
    await shows(page, "triage | next | doing | blocked | done");
    expect(await accessibilityProblems(page)).toEqual([]);
  });
});
