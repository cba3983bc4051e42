import { call } from "../../api/client.ts";

const SCOPE = "/chat/";

/** Not over plain HTTP to another machine, nor on an iPhone until the app is on its home screen. */
export const canPush = "serviceWorker" in navigator && "PushManager" in window;

export async function currentSubscription(): Promise<PushSubscription | null> {
  const registration = canPush ? await navigator.serviceWorker.getRegistration(SCOPE) : undefined;
  return (await registration?.pushManager.getSubscription()) ?? null;
}

export async function subscribe(applicationServerKey: string): Promise<PushSubscription> {
  if ((await Notification.requestPermission()) !== "granted") {
    throw new Error("This browser blocks notifications from here. Allow them in its site settings, and try again.");
  }
  await navigator.serviceWorker.register(`${SCOPE}service-worker.js`);
  // One that the server does not know may be for another server's key.
  await (await currentSubscription())?.unsubscribe();
  const { pushManager } = await navigator.serviceWorker.ready;
  return pushManager.subscribe({ userVisibleOnly: true, applicationServerKey });
}

export async function stopPush(): Promise<void> {
  const subscription = await currentSubscription();
  if (!subscription) return;
  await call("POST /push/unsubscribe", { endpoint: subscription.endpoint });
  await subscription.unsubscribe();
}
