import type { MiddlewareHandler } from "hono";
import { forbidden, isLoopback, type Settings } from "#kernel";
import type { HttpContext } from "./context.ts";

const hostOf = (c: HttpContext) => c.req.header("host") ?? new URL(c.req.url).host;

/** Whether a page at `origin` is one that this server served. */
export function isOwnOrigin(c: HttpContext, { PUBLIC_URL }: Settings, origin: string): boolean {
  if (origin === PUBLIC_URL) return true;
  const [page, host] = [URL.parse(origin), URL.parse(`http://${hostOf(c)}`)];
  if (!page || !host) return false;
  // Another program's page on loopback has another port.
  return isLoopback(page.hostname) && isLoopback(host.hostname) && page.port === host.port;
}

/** Stops DNS rebinding, by which a foreign page reaches a local server under the page's own host name. */
export function ownHostOnly({ PUBLIC_URL }: Settings): MiddlewareHandler {
  const publicName = new URL(PUBLIC_URL).hostname;
  return (c, next) => {
    const name = hostOf(c).toLowerCase().replace(/:\d+$/, "");
    if (name === publicName || isLoopback(name)) return next();
    throw forbidden(`This server answers as ${PUBLIC_URL}. To reach it under another name, set PUBLIC_URL to that.`);
  };
}

/** Browsers share cookies between ports, so two servers on one machine would sign each other out under one name. */
export const sessionCookieName = ({ PUBLIC_URL }: Settings) => `agent_bus_session${new URL(PUBLIC_URL).port}`;
