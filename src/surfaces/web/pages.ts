import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { serveStatic } from "@hono/node-server/serve-static";
import type { Handler, MiddlewareHandler } from "hono";
import { NONCE, secureHeaders } from "hono/secure-headers";
import { BusError, builtPath } from "#kernel";
import type { Http } from "#surfaces/http";

const builtApp = () => builtPath("web");

const strictHeaders = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: ["'none'"],
    scriptSrc: ["'self'", NONCE],
    styleSrc: ["'self'", NONCE],
    // A screenshot card shows an image from wherever its agent put it.
    imgSrc: ["'self'", "https:"],
    mediaSrc: ["'self'"],
    fontSrc: ["'self'"],
    connectSrc: ["'self'"],
    manifestSrc: ["'self'"],
    // Artifacts run in a frame whose own response sandboxes it.
    frameSrc: ["'self'"],
    workerSrc: ["'self'"],
    baseUri: ["'none'"],
    formAction: ["'self'"],
    frameAncestors: ["'none'"],
  },
  xFrameOptions: "DENY",
  // Whoever ends TLS decides this, for a host that may serve more than the bus.
  strictTransportSecurity: false,
});

function files(cacheControl: string): MiddlewareHandler {
  let serve: MiddlewareHandler | undefined;
  return async (c) => {
    serve ??= serveStatic({
      root: builtApp(),
      rewriteRequestPath: (path) => path.slice("/chat".length),
      precompressed: true,
    });
    const found = await serve(c, async () => {});
    if (!found) return c.notFound();
    found.headers.set("cache-control", cacheControl);
    return found;
  };
}

const page: Handler = async (c) => {
  const html = await readFile(join(builtApp(), "index.html"), "utf8").catch((cause) => {
    throw new BusError("unavailable", "The web app is not built. Run `npm run build`.", { cause });
  });
  c.header("cache-control", "no-store");
  return c.html(html.replaceAll("__NONCE__", c.get("secureHeadersNonce") ?? ""));
};

export function mountPages(http: Http): void {
  http.get("/", (c) => c.redirect("/chat"));
  http.get("/chat/api/*", (c) => c.notFound());
  http.use("/chat/*", strictHeaders);
  // Their names hold a hash of their content.
  http.get("/chat/assets/*", files("public, max-age=31536000, immutable"));
  http.get("/chat/:file{[\\w-]+\\.(?:js|png|svg|webmanifest)}", files("no-cache"));
  http.get("/chat/*", page);
}
