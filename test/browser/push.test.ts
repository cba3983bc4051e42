import { expect, test } from "vitest";
import { startBus, until } from "#test";
import { browserSuite, button, openPage, shows } from "../support/browser.ts";
import { fakeNetwork, newPushDevice } from "../support/wakers.ts";

/** Runs in the page. A real subscription would be made with the browser vendor's push service. */
function standInForPushService(json) {
  let isSubscribed = false;
  const subscription = {
    endpoint: json.endpoint,
    toJSON: () => json,
    async unsubscribe() {
      isSubscribed = false;
    },
  };
  PushManager.prototype.getSubscription = async () => (isSubscribed ? subscription : null);
  PushManager.prototype.subscribe = async () => {
    isSubscribed = true;
    return subscription;
  };
}

browserSuite("web push in the page", () => {
  test("a browser subscribes, keeps quiet hours, shows what is pushed, and hears no more once signed out", async () => {
    const network = fakeNetwork();
    const bus = await startBus({ network });
    const { subscription } = newPushDevice();
    const as = await bus.signIn("owner");
    const page = await openPage(bus, null, { as, permissions: ["notifications"], timezoneId: "Europe/Oslo" });
    await page.addInitScript(standInForPushService, subscription);
    const devtools = await page.context().newCDPSession(page);
    const registrations = [];
    devtools.on("ServiceWorker.workerRegistrationUpdated", (update) => registrations.push(...update.registrations));
    await devtools.send("ServiceWorker.enable");
    const devices = async () => (await bus.owner.call("get_push_settings")).devices;

    await page.goto("/chat/settings");
    await button(page, "Turn on notifications").click();
    await page.getByLabel("Keep quiet hours").check();
    await page.getByLabel("From").fill("22:30");
    await button(page, "Save quiet hours").click();
    await shows(page, "Quiet hours saved.");
    const quiet_hours = { start: "22:30", end: "07:00", time_zone: "Europe/Oslo" };
    expect(await devices()).toEqual([{ endpoint: subscription.endpoint, quiet_hours }]);

    await button(page, "Send a test").click();
    await shows(page, "The test was delivered.");
    expect(network.requests.map(({ url }) => url)).toEqual([subscription.endpoint]);

    const notice = { title: "codex needs you", body: "A plan", tag: "needs-you" };
    const { registrationId } = await until(() => registrations[0]);
    const [worker] = page.context().serviceWorkers();
    // A machine without a desktop has nowhere to show one.
    await worker.evaluate(() => {
      self.registration.showNotification = async (title, options) =>
        Object.assign(self, { shown: { title, ...options } });
    });
    await devtools.send("ServiceWorker.deliverPushMessage", {
      origin: bus.url,
      registrationId,
      data: JSON.stringify(notice),
    });
    expect(await until(() => worker.evaluate(() => self.shown))).toMatchObject(notice);
    expect(page.errors).toEqual([]);

    await button(page.getByRole("main"), "Sign out").click();
    await shows(page, "Choose a password first");
    expect(await devices()).toEqual([]);
    // The page refetches when its device is removed, and the sign-out may overtake that.
    expect(page.errors.filter((error) => !error.includes("status of 401"))).toEqual([]);
  });
});
