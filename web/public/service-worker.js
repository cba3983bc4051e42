// Shows web push. It caches nothing and answers no request, so it can never serve an old app.

self.addEventListener("install", () => self.skipWaiting());

self.addEventListener("push", (event) => {
  const { title, body, tag } = event.data.json();
  event.waitUntil(self.registration.showNotification(title, { body, tag, icon: "icon.png" }));
});

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(showNeedsYou());
});

async function showNeedsYou() {
  const { scope } = self.registration;
  const tabs = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  const open = tabs.find(({ url }) => url === scope);
  return open ? open.focus() : self.clients.openWindow(scope);
}
