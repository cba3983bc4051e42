import { z } from "zod";
import { signedOutEverywhere } from "#bus/sign-in";
import {
  checkDestination,
  findWaker,
  optionsOf,
  removeWaker,
  saveWaker,
  sendTest,
  WakeView,
  wakersOf,
} from "#bus/wakers";
import { notFound, sha256 } from "#kernel";
import { on, operation, type View } from "#runtime";
import { Device, push } from "./push.ts";
import { pushKeys } from "./push-keys.ts";

const MAX_DEVICES = 20;

const Endpoint = Device.pick({ endpoint: true });
const DeviceView = Device.omit({ keys: true });

/** A browser has one subscription, so it passes to whoever last turned it on there. */
const deviceId = (endpoint: string) => `dev_${sha256(endpoint).slice(0, 26)}`;

/** Least recently saved first. */
const devicesOf = async ({ db, actor }: View, member = actor.name) =>
  (await wakersOf(db, member)).filter(({ kind }) => kind === push.kind);

async function ownDevice({ db, actor }: View, endpoint: string) {
  const device = await findWaker(db, deviceId(endpoint));
  return device?.member === actor.name ? device : undefined;
}

/** A lost laptop must not go on showing what needs its owner. */
export const forgetDevices = on(signedOutEverywhere, async (change, { member }) => {
  for (const device of await devicesOf(change, member)) await removeWaker(change, device, "its person signed out");
});

export const getPushSettings = operation({
  name: "get_push_settings",
  summary: "The key with which a browser subscribes to web push, and your browsers that have.",
  http: "GET /push",
  who: "person",
  effect: "read",
  input: z.object({}),
  output: z.object({ public_key: z.string(), devices: z.array(DeviceView) }),
  async run(view) {
    const devices = (await devicesOf(view)).map((row) => DeviceView.parse(optionsOf(view, row)));
    return { public_key: (await pushKeys(view.db)).publicKey, devices };
  },
});

export const subscribePush = operation({
  name: "subscribe_push",
  summary: "Notify this browser when something needs you. Call again to change its quiet hours.",
  http: "POST /push/subscribe",
  who: "person",
  effect: "write",
  sensitive: true,
  input: Device,
  output: z.object({ device: DeviceView }),
  async run(change, device) {
    checkDestination(change.settings, "endpoint", device.endpoint, "member");
    const id = deviceId(device.endpoint);
    // A browser that was wiped never says so, and nobody should have to tidy up after it.
    const others = (await devicesOf(change)).filter((row) => row.id !== id);
    for (const row of others.slice(0, 1 - MAX_DEVICES)) await removeWaker(change, row, "newer browsers took its place");
    await saveWaker(change, { id, member: change.actor.name, kind: push.kind, origin: "browser", options: device });
    return { device };
  },
});

export const unsubscribePush = operation({
  name: "unsubscribe_push",
  summary: "Stop notifying a browser of yours.",
  http: "POST /push/unsubscribe",
  who: "person",
  effect: "write",
  input: Endpoint,
  output: z.object({ ended: z.boolean() }),
  async run(change, { endpoint }) {
    const device = await ownDevice(change, endpoint);
    if (device) await removeWaker(change, device, "notifications were turned off");
    return { ended: device !== undefined };
  },
});

export const testPush = operation({
  name: "test_push",
  summary: "Send a browser of yours a notification now, even in quiet hours.",
  http: "POST /push/test",
  who: "person",
  effect: "external",
  input: Endpoint,
  output: z.object({ wake: WakeView }),
  async run(session, { endpoint }) {
    const device = await ownDevice(session, endpoint);
    if (!device) throw notFound("That browser is not subscribed. Turn notifications on in it first.");
    return sendTest(session, push, device);
  },
});
