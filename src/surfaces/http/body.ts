import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { matchedRoutes } from "hono/route";
import { invalid, tooLong } from "#kernel";
import type { HttpContext } from "./context.ts";

const MAX_REQUEST_BYTES = 2 << 20;
/** Room for a protocol's envelope around arguments, which have a limit of their own. */
const MAX_NESTING = 64;

function refuse(): never {
  throw tooLong(`A request may be at most ${MAX_REQUEST_BYTES >> 20} MiB. Send less.`);
}

const countWhileReading = bodyLimit({ maxSize: MAX_REQUEST_BYTES, onError: refuse });

/** A declared length is checked without touching the body, which keeps Node's fast path for reading it. */
export const limitBody: MiddlewareHandler = (c, next) => {
  const declared = c.req.header("content-length");
  if (declared === undefined) return c.req.method === "GET" ? next() : countWhileReading(c, next);
  return Number(declared) > MAX_REQUEST_BYTES ? refuse() : next();
};

const selfLimiting = new WeakSet<object>();

/** Marks a route's first handler as the one that limits its body, so that an upload can stream past `limitBodies`. */
export function limitsOwnBody<Handler extends object>(handler: Handler): Handler {
  selfLimiting.add(handler);
  return handler;
}

export const takesUploads = (c: HttpContext) => matchedRoutes(c).some(({ handler }) => selfLimiting.has(handler));

export const limitBodies: MiddlewareHandler = (c, next) =>
  Number(c.req.header("content-length")) <= MAX_REQUEST_BYTES || takesUploads(c) ? next() : limitBody(c, next);

/** Strict, because a body in another encoding would be stored with its accents destroyed. */
const utf8 = new TextDecoder("utf-8", { fatal: true });

const nestsDeeperThan = (levels: number, value: unknown): boolean =>
  typeof value === "object" &&
  value !== null &&
  (levels === 0 || Object.values(value).some((item) => nestsDeeperThan(levels - 1, item)));

/** An empty body is no arguments. */
export async function readJson(c: HttpContext): Promise<unknown> {
  let body: unknown;
  try {
    const text = utf8.decode(await c.req.arrayBuffer());
    body = text.trim() === "" ? undefined : JSON.parse(text);
  } catch {
    // The parser's own message quotes the body.
    throw invalid("The request body is not valid JSON. Send one JSON object, in UTF-8.");
  }
  // The protocols' libraries recurse over whatever they are given.
  if (nestsDeeperThan(MAX_NESTING, body)) throw invalid(`A request may nest at most ${MAX_NESTING} levels deep.`);
  return body;
}
