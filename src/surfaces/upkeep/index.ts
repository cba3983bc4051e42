import { asBusError, secretsMatch, unauthorized } from "#kernel";
import type { Runtime } from "#runtime";
import { requireAdminSecret } from "#surfaces/admin";
import type { Http, HttpContext } from "#surfaces/http";

const holds = (c: HttpContext, secret: string | undefined) =>
  secret !== undefined && secretsMatch(c.req.header("authorization") ?? "", `Bearer ${secret}`);

/** The routes that load balancers, scrapers and schedulers call. */
export function mountUpkeep(http: Http, runtime: Runtime): void {
  const { services, jobs, isStorageUp } = runtime;
  const loadMetrics = async () => (await import("./metrics.ts")).createMetrics(runtime);
  let metrics: ReturnType<typeof loadMetrics> | undefined;

  /** A wrong guess counts as it does at /api/admin, except while the count cannot be kept: metrics matter most then. */
  async function requireScraper(c: HttpContext) {
    await requireAdminSecret(c, services).catch((error) => {
      if (asBusError(error).code !== "unavailable" || !holds(c, services.settings.ADMIN_SECRET)) throw error;
    });
  }

  async function health(c: HttpContext) {
    const ok = await isStorageUp();
    c.header("cache-control", "no-store");
    return c.json({ ok, service: "agent-bus", database: ok ? "up" : "down" }, ok ? 200 : 503);
  }

  http.get("/health", health);

  http.get("/metrics", async (c) => {
    await requireScraper(c);
    metrics ??= loadMetrics();
    const registry = await metrics;
    return c.body(await registry.metrics(), 200, { "content-type": registry.contentType, "cache-control": "no-store" });
  });

  http.on(["GET", "POST"], "/api/cron/keep-warm", async (c) => {
    if (!holds(c, services.settings.CRON_SECRET)) {
      c.header("www-authenticate", 'Bearer realm="agent-bus cron"');
      throw unauthorized("Set CRON_SECRET on the server, and send it in the header `Authorization: Bearer ...`.");
    }
    await jobs.drain();
    return health(c);
  });
}
