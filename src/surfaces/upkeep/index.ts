import { secretsMatch, unauthorized } from "#kernel";
import type { Runtime } from "#runtime";
import { bearerToken, type Http, type HttpContext } from "#surfaces/http";

/** The routes that load balancers, scrapers and schedulers call. */
export function mountUpkeep(http: Http, runtime: Runtime): void {
  const { services, jobs, isStorageUp } = runtime;
  const loadMetrics = async () => (await import("./metrics.ts")).createMetrics(runtime);
  let metrics: ReturnType<typeof loadMetrics> | undefined;

  function requireSecret(c: HttpContext, name: "ADMIN_SECRET" | "CRON_SECRET") {
    const [given, expected] = [bearerToken(c), services.settings[name]];
    if (given && expected && secretsMatch(given, expected)) return;
    c.header("www-authenticate", 'Bearer realm="agent-bus"');
    throw unauthorized(`Set ${name} on the server, and send it in the header \`Authorization: Bearer ...\`.`);
  }

  async function health(c: HttpContext) {
    const ok = await isStorageUp();
    c.header("cache-control", "no-store");
    return c.json({ ok, service: "agent-bus", database: ok ? "up" : "down" }, ok ? 200 : 503);
  }

  http.get("/health", health);

  http.get("/metrics", async (c) => {
    requireSecret(c, "ADMIN_SECRET");
    metrics ??= loadMetrics();
    const registry = await metrics;
    return c.body(await registry.metrics(), 200, { "content-type": registry.contentType, "cache-control": "no-store" });
  });

  http.on(["GET", "POST"], "/api/cron/keep-warm", async (c) => {
    requireSecret(c, "CRON_SECRET");
    await jobs.drain();
    return health(c);
  });
}
