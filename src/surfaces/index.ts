import { Hono } from "hono";
import { asBusError } from "#kernel";
import type { Runtime } from "#runtime";
import { mountA2A } from "#surfaces/a2a";
import { mountAdmin } from "#surfaces/admin";
import { mountInboundEmail } from "#surfaces/email";
import { mountFileLinks } from "#surfaces/files";
import { errorResponse, type Http, limitBodies, ownHostOnly, requireBearer } from "#surfaces/http";
import { mountMcp } from "#surfaces/mcp";
import { bearerAuthentication, mountOAuth } from "#surfaces/oauth";
import { describeApi, mountForScripts, mountOperations, unrouted } from "#surfaces/rest";
import { mountShares } from "#surfaces/shares";
import { mountSlack } from "#surfaces/slack";
import { mountForms } from "#surfaces/tables";
import { mountUpkeep } from "#surfaces/upkeep";
import { mountWeb } from "#surfaces/web";
import { mountWebhooks } from "#surfaces/webhooks";
import { mountWorkers } from "#surfaces/workers";

/** Everything that the server answers over HTTP. Surfaces translate; the rules are in the operations. */
export function createHttp(runtime: Runtime): Http {
  const { services, dispatcher } = runtime;
  const http: Http = new Hono();
  const authenticate = bearerAuthentication(services);

  // Before the host check: load balancers, scrapers and schedulers ask by address.
  mountUpkeep(http, runtime);

  http.use(ownHostOnly(services.settings), limitBodies);
  mountMcp(http, runtime, authenticate);
  http.get("/api/openapi.json", (c) => c.json(describeApi(dispatcher.operations, services.settings)));
  mountForScripts(http, runtime, "/api");
  mountOperations(http, runtime, {
    prefix: "/api",
    surface: "rest",
    credentialOf: (c) => requireBearer(c, authenticate),
  });
  mountA2A(http, runtime, authenticate);
  mountOAuth(http, services);
  mountAdmin(http, runtime);
  mountFileLinks(http, runtime);
  mountWorkers(http, services);
  mountShares(http, services);
  mountForms(http, services);
  mountWebhooks(http, runtime);
  mountSlack(http, services);
  mountInboundEmail(http, services);
  mountWeb(http, runtime);

  http.notFound((c) => errorResponse(c, unrouted(http, c)));
  http.onError((thrown, c) => {
    const error = asBusError(thrown);
    if (error.cause) services.log.error({ err: error.cause, route: c.req.routePath }, "request failed");
    return errorResponse(c, error);
  });
  return http;
}
