import type { HttpBindings } from "@hono/node-server";
import type { Context, Hono } from "hono";
import { type BusError, HTTP_STATUS } from "#kernel";

/** The bindings are missing where the host is not Node's own HTTP server. */
export type HttpEnv = { Bindings: Partial<HttpBindings> };
export type Http = Hono<HttpEnv>;
export type HttpContext = Context<HttpEnv>;

export function errorResponse(c: HttpContext, error: BusError): Response {
  if (error.retryAfterSeconds !== undefined) c.header("retry-after", String(error.retryAfterSeconds));
  return c.json(error.toJSON(), HTTP_STATUS[error.code]);
}

/** Plain headers, which Node's adapter writes as they are; `c.json` builds a Headers object for every answer. */
export const jsonResponse = (body: object, status = 200) =>
  new Response(JSON.stringify(body), {
    status,
    headers: { "content-type": "application/json", "cache-control": "no-store" },
  });
