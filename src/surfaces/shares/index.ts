import { getCookie, setCookie } from "hono/cookie";
import { BusError, forbidden, SECOND } from "#kernel";
import type { Services } from "#runtime";
import { clientAddress, type Http, type HttpContext, isOwnOrigin } from "#surfaces/http";
import {
  admits,
  findShare,
  PAGE_PATH,
  PASS_LIFETIME_MS,
  type Share,
  stateOf,
  unlock,
  VIEW_PATH,
} from "#workspace/artifacts";
import { describe, gonePage, PAGE_HEADERS, passwordPage, viewPage } from "./pages.ts";
import { renderArtifact } from "./rendering.ts";
import { PREVIEW_FRAME, sandboxHeaders, standalonePage } from "./sandbox.ts";

const PASS_COOKIE = "agent_bus_share";
const SLUG = ":slug{[A-Za-z0-9]{10}}";

/** What strangers see of artifacts, and the only places where a member's HTML runs. */
export function mountShares(http: Http, services: Services): void {
  const { db, settings } = services;
  const sandboxed = sandboxHeaders(settings);

  /** A frame is given its pass in the URL, because browsers differ on the cookies of a sandboxed one. */
  const passOf = (c: HttpContext) => c.req.query("pass") ?? getCookie(c, PASS_COOKIE);

  async function view(c: HttpContext, share: Share) {
    const { item, slug, password_hash } = share;
    const { type } = item.data;
    const rendered = type === "markdown" || type === "code" ? await renderArtifact(item, services.log) : undefined;
    const pagePath = PAGE_PATH + slug;
    const framePath = password_hash ? `${pagePath}?pass=${passOf(c)}` : pagePath;
    const head = describe(share, settings.PUBLIC_URL + VIEW_PATH + slug, type === "markdown" ? rendered : undefined);
    return c.html(viewPage({ item, head, rendered, pagePath, framePath }), 200, PAGE_HEADERS);
  }

  async function standalone(c: HttpContext, share: Share) {
    const head = describe(share, settings.PUBLIC_URL + PAGE_PATH + share.slug);
    return c.html(standalonePage(head, share.item.body, await stateOf(db, share.item.id)), 200, sandboxed);
  }

  async function tryPassword(c: HttpContext, share: Share) {
    const origin = c.req.header("origin");
    if (origin && !isOwnOrigin(c, settings, origin)) throw forbidden("Send the password from the link's own page.");
    const password = new URLSearchParams(await c.req.text()).get("password") ?? "";
    try {
      const pass = await unlock(services, share, password, clientAddress(c, settings));
      if (!pass) return c.html(passwordPage("That is not the password."), 401, PAGE_HEADERS);
      const cookie = { httpOnly: true, secure: origin?.startsWith("https:"), maxAge: PASS_LIFETIME_MS / SECOND };
      for (const path of [VIEW_PATH, PAGE_PATH])
        setCookie(c, PASS_COOKIE, pass, { ...cookie, sameSite: "Lax", path: path + share.slug });
      return c.redirect(c.req.path, 303);
    } catch (error) {
      if (!(error instanceof BusError && error.code === "locked")) throw error;
      const headers = { ...PAGE_HEADERS, "retry-after": String(error.retryAfterSeconds) };
      return c.html(passwordPage(error.message), 429, headers);
    }
  }

  for (const [path, show] of [
    [VIEW_PATH, view],
    [PAGE_PATH, standalone],
  ] as const) {
    http.on(["GET", "POST"], path + SLUG, async (c, next) => {
      const share = await findShare(db, c.req.param("slug") ?? "");
      if (!share || (show === standalone && share.item.data.type !== "html")) return next();
      if (c.req.method === "POST") return share.password_hash ? tryPassword(c, share) : c.redirect(c.req.path, 303);
      return admits(services, share, passOf(c)) ? show(c, share) : c.html(passwordPage(), 401, PAGE_HEADERS);
    });
    http.on(["GET", "POST"], `${path}*`, (c) => c.html(gonePage(), 404, PAGE_HEADERS));
  }

  const framedByUs = sandboxHeaders(settings, "frame-ancestors 'self'");
  http.get("/chat/sandbox", (c) => c.html(PREVIEW_FRAME, 200, framedByUs));
}
