import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { startWorkspace } from "#test";
import {
  accessibilityProblems,
  browserSuite,
  button,
  clickInFrame,
  isGone,
  openPage,
  PHONE,
  shows,
} from "../support/browser.ts";

const cell = (page, name) => page.getByRole("gridcell", { name, exact: true });

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function paste(page, cells) {
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), cells);
  await press(page, "Control+v");
}

browserSuite("a table", () => {
  test("is made, typed in, pasted into, sorted and filtered, while an agent adds to it", async () => {
    const bus = await startWorkspace();
    const page = await openPage(bus, "/chat/tables", { permissions: ["clipboard-read", "clipboard-write"] });
    await button(page, "New table").click();
    await page.getByLabel("Name", { exact: true }).fill("Depots");
    for (const [at, [name, type]] of Object.entries({ city: "text", staff: "integer", opened: "date" }).entries()) {
      if (at > 0) await button(page, "Another column").click();
      await page.getByLabel(`Column ${at + 1}`, { exact: true }).fill(name);
      await page.getByLabel(`Type of column ${at + 1}`).selectOption(type);
    }
    await page.getByLabel("Visibility").selectOption("workspace");
    await button(page, "Add").click();
    const stored = async () =>
      (await bus.codex.call("query_table", { id: "Depots" })).rows.map(({ city, staff, opened }) => [
        city,
        staff,
        opened,
      ]);
    const holds = async (...rows) => {
      await expect.poll(stored, { timeout: 30_000 }).toEqual(rows);
      await isGone(page.getByText("Saving…"));
    };

    await button(page, "New row").click();
    await page.keyboard.type("Oslo");
    // As Safari sends the Enter that confirms an input method's word.
    await page.locator("textarea:focus").dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
    await page.keyboard.type("/N");
    await press(page, "Tab", "9", "Enter");
    await holds(["Oslo/N", 9, null]);

    await paste(page, '"Rome\nEUR"\t1200\t03/04/2026\r\n=Bern\t7\t\r\n');
    await button(page, "Day first").click();
    const pasted = [
      ["Rome\nEUR", 1200, "2026-04-03"],
      ["=Bern", 7, null],
    ];
    await holds(["Oslo/N", 9, null], ...pasted);

    await cell(page, "9").click();
    await press(page, "x", "Enter");
    await shows(page, "is not a whole number");
    await expect.poll(() => page.getByRole("textbox", { name: "staff, row 1" }).inputValue()).toBe("x");
    await press(page, "Backspace", "5", "Enter");
    await holds(["Oslo/N", 5, null], ...pasted);

    await press(page, "Home", "Shift+ArrowDown", "Shift+ArrowRight", "Control+x");
    await holds(["Oslo/N", 5, null], [null, null, "2026-04-03"], [null, null, null]);
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('"Rome\nEUR"\t1200\n\'=Bern\t7');
    await press(page, "Control+z");
    await holds(["Oslo/N", 5, null], ...pasted);

    await bus.codex.call("add_table_row", { id: "Depots", values: { city: "Lyon", staff: 40 } });
    await cell(page, "Lyon").waitFor();
    await button(page, "staff").click();
    await page.getByRole("menuitem", { name: "Sort descending" }).click();
    await button(page, "Filter").click();
    await page.getByLabel("Column", { exact: true }).selectOption("staff");
    await page.getByLabel("Condition").selectOption("lt");
    await page.getByLabel("Value").fill("100");
    await button(page, "Apply").click();
    await shows(page, "3 of 4 rows");
    expect(await page.locator("[data-column='0']").allTextContents()).toEqual(["Lyon", "=Bern", "Oslo/N", ""]);
    expect(await accessibilityProblems(page)).toEqual([]);

    await cell(page, "Lyon").click();
    await button(page, "Delete row 1").click();
    await holds(["Oslo/N", 5, null], ...pasted);
    expect(page.errors.filter((error) => !error.includes("400"))).toEqual([]);
  });

  test("is imported on a phone after a question, scrolls to its end, and is exported", async () => {
    const page = await openPage(await startWorkspace(), "/chat/tables", { viewport: PHONE });
    const lines = Array.from({ length: 5000 }, (_, at) => `${at + 1};Köln;03/04/2026`);
    const buffer = Buffer.from(["zip;city;due", ...lines].join("\r\n"), "latin1");
    await page.locator("input[type=file]").setInputFiles({ name: "bills.csv", mimeType: "text/csv", buffer });
    await shows(page, "is not UTF-8 text");
    await page.getByLabel("Encoding").selectOption("windows-1252");
    await button(page, "Month first").click();
    await shows(page, "2026-03-04");
    await page.getByLabel("Type of zip").selectOption("text");
    expect(await accessibilityProblems(page)).toEqual([]);
    for (const [lastRow, rows] of [
      ["11", "10"],
      ["", "5,000"],
    ]) {
      if (!(await page.getByLabel("Last row").isVisible())) await page.getByText("How the file is read").click();
      await page.getByLabel("Last row").fill(lastRow);
      await press(page, "Enter");
      await button(page, `Import ${rows} rows`).waitFor();
    }
    await button(page, "Import 5,000 rows").click();

    await cell(page, "1").click();
    await press(page, "Control+ArrowDown");
    await cell(page, "5000").waitFor();
    expect(await page.getByRole("row").count()).toBeLessThan(50);

    await button(page, "Export").click();
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("menuitem", { name: "CSV" }).click(),
    ]);
    expect(download.suggestedFilename()).toBe("bills.csv");
    expect(await text(await download.createReadStream())).toMatch(/5000,Köln,2026-03-04\r\n$/);
  });

  test("takes a visitor's answer from a public artifact, and from the form's own page", async () => {
    const bus = await startWorkspace();
    const columns = [
      { name: "reset" },
      { name: "coming", type: "boolean" },
      { name: "at", type: "datetime" },
      { name: "secret" },
    ];
    const { id } = await bus.owner.call("create_table", { name: "Guests", columns });
    const page = await openPage(bus, `/chat/tables/${id}`);
    await button(page, "Forms").click();
    for (const name of ["reset", "coming", "at", "reset is required"])
      await page.getByRole("checkbox", { name, exact: true }).check();
    await button(page, "Make the form").click();
    const content = await page.getByRole("figure", { name: "the snippet" }).locator("pre").textContent();
    const link = await page.getByRole("link", { name: "View" }).getAttribute("href");
    expect(await accessibilityProblems(page)).toEqual([]);
    await button(page, "Close").click();

    const { view_url } = await bus.codex.call("create_artifact", {
      title: "Party",
      type: "html",
      content,
      visibility: "public",
    });
    const visitor = await openPage(bus, view_url, { as: null, timezoneId: "Asia/Tokyo" });
    async function answer(form, name) {
      await form.getByLabel("reset").fill(name);
      await clickInFrame(form.getByLabel("coming"));
      await form.getByLabel("at", { exact: true }).fill("2027-01-01T09:00");
      await button(form, "Send").click();
      await shows(form, "Thank you");
      await cell(page, name).waitFor();
    }
    await answer(visitor.frameLocator("iframe"), "<b>Ada</b>");
    await visitor.goto(link);
    await answer(visitor, "Bo");
    const row = { coming: true, at: "2027-01-01T00:00:00.000Z", secret: null };
    expect((await bus.owner.call("query_table", { id })).rows).toMatchObject([row, row]);
  });
});
