import { execSync } from "node:child_process";
import { type BrowserContextOptions, chromium } from "playwright-core";
import { defer } from "./processes.ts";

const FIND_CHROMIUM = ["chromium", "chromium-browser", "google-chrome", "chromium-headless-shell"]
  .map((name) => `command -v ${name}`)
  .join(" || ");

/** For `newData`, so that the owner can sign in. */
export const WITH_PASSWORD = { OWNER_PASSWORD: "a password for a throwaway server" };

/** A profile in the system's Chromium, signed in as the owner. */
export async function signedInBrowser(baseURL: string, options: BrowserContextOptions = {}) {
  const executablePath = process.env.CHROMIUM_PATH ?? execSync(FIND_CHROMIUM).toString().trim();
  const browser = await chromium.launch({ executablePath });
  defer(() => browser.close());
  const context = await browser.newContext({ baseURL, viewport: { width: 1280, height: 800 }, ...options });
  await context.request.post("/chat/api/login", { data: { password: WITH_PASSWORD.OWNER_PASSWORD } });
  return context;
}
