import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { invalid, tooLong } from "#kernel";
import type { HttpContext } from "./context.ts";

const MAX_REQUEST_BYTES = 2 << 20;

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

/** Strict, because a body in another encoding would be stored with its accents destroyed. */
const utf8 = new TextDecoder("utf-8", { fatal: true });

/** An empty body is no arguments. */
export async function readJson(c: HttpContext): Promise<unknown> {
  try {
    const text = utf8.decode(await c.req.arrayBuffer());
    return text.trim() === "" ? undefined : JSON.parse(text);
  } catch {
    // The parser's own message quotes the body.
    throw invalid("The request body is not valid JSON. Send one JSON object, in UTF-8.");
  }
}
