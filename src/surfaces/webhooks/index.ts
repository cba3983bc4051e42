import { outcomeOf, receive, shownToSender } from "#automation/webhooks";
import type { Runtime } from "#runtime";
import type { Http } from "#surfaces/http";

export function mountWebhooks(http: Http, runtime: Runtime): void {
  const { services, jobs } = runtime;

  http.post("/webhooks/:token", async (c) => {
    const receipt = await receive(runtime, {
      token: c.req.param("token"),
      header: (name) => c.req.header(name),
      body: async () => new Uint8Array(await c.req.arrayBuffer()),
    });
    if (receipt.kind === "ping") return c.json({ status: "ok" });
    if (receipt.kind === "rejected")
      return c.json({ error: "invalid", detail: receipt.detail, fields: receipt.fields }, 400);

    const { kind, automation, isAwaited } = receipt;
    // A host without background loops would begin the work only after this answer.
    if (isAwaited) jobs.drain().catch((err) => services.log.debug({ err }, "cannot run jobs for a webhook"));
    const firing = isAwaited ? await outcomeOf(services, automation, receipt.firing, c.req.raw.signal) : receipt.firing;
    const { id, status, ended_at } = firing;
    const answer = { id, status, duplicate: kind === "duplicate", ...(isAwaited && shownToSender(firing)) };
    return c.json(answer, ended_at === null ? 202 : 200);
  });
}
