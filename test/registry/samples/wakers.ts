import { echoingChallenges, fakeNetwork, newPushDevice, newWebhookSecret } from "#test";
import { after } from "../scene.ts";

export const options = { network: fakeNetwork(echoingChallenges()) };
export const publicEvents = ["waker.set", "waker.removed"];

const url = "https://hooks.example.com/wake";
const webhook = { name: "codex", kind: "webhook", options: { url, secret: "a secret of some length" } };
const withWebhook = (input) => after(({ admin }) => admin("set_waker", webhook), input);
const callback = { url, secret: newWebhookSecret() };
const { subscription } = newPushDevice();
const withDevice = (input) => after(({ owner }) => owner.call("subscribe_push", subscription), input);

export const samples = {
  set_waker: webhook,
  clear_waker: withWebhook({ name: "codex" }),
  list_wakers: withWebhook(),
  list_wake_webhooks: withWebhook(),
  list_wakes: withWebhook(),
  test_waker: async ({ admin }) => ({ id: (await admin("set_waker", webhook)).waker.id }),
  subscribe_events: callback,
  unsubscribe_events: after(({ codex }) => codex.call("subscribe_events", callback), { url }),

  get_push_settings: withDevice(),
  subscribe_push: subscription,
  unsubscribe_push: withDevice({ endpoint: subscription.endpoint }),
  test_push: withDevice({ endpoint: subscription.endpoint }),
};
