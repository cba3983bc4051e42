import { BusError, notFound } from "#kernel";
import type { Http, HttpContext } from "#surfaces/http";

const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"];

/** Middleware and the web app's pages match any path, so only routes of their own count. */
const methodsAt = ({ router }: Http, path: string) =>
  METHODS.filter((method) =>
    router.match(method, path)[0].some(([[, route]]) => route.method === method && !route.path.endsWith("*")),
  );

/** The error for a request that no route took. */
export function unrouted(http: Http, c: HttpContext): BusError {
  const { method, path } = c.req;
  const allowed = /^(\/chat)?\/api\//.test(path) ? methodsAt(http, path) : [];
  if (allowed.length === 0 || allowed.includes(method))
    return notFound(`Nothing answers ${method} at that path. /api/openapi.json lists the routes.`);
  c.header("allow", allowed.join(", "));
  return new BusError("wrong_method", `That path takes ${allowed.join(", ")}, but not ${method}.`);
}
