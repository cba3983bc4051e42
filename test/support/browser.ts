import axe from "axe-core";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { findProgram, suiteNeeding } from "./needs.ts";
import { until } from "./resources.ts";

// The headless shell is the same engine without a window to draw for each page, at under half of the cost.
const CHROMIUM =
  process.env.CHROMIUM_PATH ?? findProgram("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome");

export const PHONE = { width: 390, height: 844 };
export const DESKTOP = { width: 1280, height: 800 };

let browser: import("playwright-core").Browser;

/** A suite whose tests share one Chromium, and may call `openPage`. */
export const browserSuite = (name, suite) =>
  suiteNeeding("Chromium", CHROMIUM, name, () => {
    beforeAll(async () => {
      browser = await chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
    });
    afterAll(() => browser?.close());
    suite();
  });

/**
 * A page in a browser profile of its own, signed in as the owner unless `as` is null or another person's client.
 * Other options go to Playwright's `newContext`. `page.errors` collects what the console shows as errors.
 */
export async function openPage(bus, path, { as = bus.owner, origin = bus.url, ...options } = {}) {
  const context = await browser.newContext({ baseURL: origin, viewport: DESKTOP, reducedMotion: "reduce", ...options });
  onTestFinished(() => context.close());
  context.setDefaultTimeout(30_000);
  if (as) {
    const [name, value] = as.cookie.split("=");
    await context.addCookies([{ name, value, url: origin }]);
  }
  const page = Object.assign(await context.newPage(), { errors: [] });
  page.on("console", (message) => message.type() === "error" && page.errors.push(message.text()));
  page.on("pageerror", (error) => page.errors.push(error.message));
  if (path) await page.goto(path);
  return page;
}

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });

/** Resolves once the text is on the page, or in that part of it. */
export const shows = (scope, text) => scope.getByText(text).first().waitFor();

export const logOf = (page) => page.getByRole("log", { name: "Messages" });

/** A sandboxed frame is another process. Until it has painted, Chromium gives its clicks to the page around it. */
export async function clickInFrame(locator) {
  await until(async () => {
    await locator.hover();
    return locator.evaluate((element) => element.matches(":hover"));
  });
  await locator.click();
}

export const isGone = (locator) => locator.waitFor({ state: "detached" });

/** What axe finds serious or critical on the page as it stands, a line each. */
export async function accessibilityProblems(page) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}
