import { ECDH } from "node:crypto";
import { z } from "zod";
import { defineWaker, exchange, type Wake } from "#bus/wakers";
import { DAY, HttpUrl, MINUTE, preview, SECOND } from "#kernel";
import { QuietHours, quietUntil } from "./quiet-hours.ts";
import { vapidAuthorization } from "./vapid.ts";

const LISTED_TITLES = 3;

function isPublicKey(key: string) {
  try {
    return Buffer.from(key, "base64url").length === 65 && Boolean(ECDH.convertKey(key, "prime256v1", "base64url"));
  } catch {
    return false;
  }
}

/** What `PushSubscription.toJSON()` gives, and when not to use it. */
export const Device = z.object({
  endpoint: HttpUrl,
  keys: z.object({
    p256dh: z.base64url().refine(isPublicKey, "must be the browser's P-256 public key"),
    auth: z.base64url().length(22, "must be the browser's secret of 16 bytes"),
  }),
  quiet_hours: QuietHours.optional(),
});

function describe(wakes: readonly [Wake, ...Wake[]]) {
  const [{ from, review }] = wakes;
  if (!review) return { title: "agent-bus", body: "Notifications reach this device." };
  if (wakes.length === 1) return { title: `${from} needs you`, body: preview(review.title) };
  const lines = wakes.slice(0, LISTED_TITLES).map((wake) => `${wake.from}: ${preview(wake.review?.title ?? "", 80)}`);
  return { title: `${wakes.length} things need you`, body: lines.join("\n") };
}

/** One browser's web push. What piles up in quiet hours and still waits at their end goes out as one notification. */
export const push = defineWaker({
  kind: "push",
  hears: ["review"],
  options: Device,
  retryDelaysMs: [5 * SECOND, MINUTE, 5 * MINUTE, 30 * MINUTE],
  // A repeat has the same tag, so it replaces the first on the screen.
  isRepeatable: true,
  mergeWithinMs: 0,
  quietUntil: ({ quiet_hours }, now) => quiet_hours && quietUntil(quiet_hours, now),
  async wake(wakes, call) {
    const { services, options } = call;
    const { generateRequestDetails } = await import("web-push");
    const payload = { ...describe(wakes), url: `${services.settings.PUBLIC_URL}/chat`, tag: wakes[0].id };
    const { endpoint, headers, body } = generateRequestDetails(options, JSON.stringify(payload), {
      headers: { authorization: await vapidAuthorization(services, options.endpoint) },
      TTL: DAY / SECOND,
    });
    await exchange(call, endpoint, {
      headers: Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), String(value)])),
      body: body ?? undefined,
      goneAt: [404, 410],
    });
    return undefined;
  },
});
