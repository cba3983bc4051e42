import { isEmailSet, requireAccount } from "#automation/email";
import { checkInvite, join } from "#bus/people";
import { askForLink, canAnyoneSignIn, choosePassword, endSession, signIn, signInByLink } from "#bus/sign-in";
import type { Services } from "#runtime";
import { headSeq } from "#storage";
import { clientAddress, type Http, type HttpContext, readJson } from "#surfaces/http";
import { hiddenFeaturesOf } from "#workspace/preferences";
import { clearSessionCookie, cookieCredential, sessionToken, setSessionCookie } from "./cookie.ts";

/** The routes that come before there is a cookie, and so are no operations. */
export function mountSignIn(http: Http, services: Services): void {
  const { db, settings } = services;
  function welcome(c: HttpContext, { name, token }: { name: string; token: string }) {
    setSessionCookie(c, settings, token);
    return c.json({ name });
  }

  http.get("/chat/api/session", async (c) => {
    const actor = (await cookieCredential(c, services))?.actor;
    const person = actor ? { name: actor.name, is_admin: actor.isAdmin } : null;
    c.header("cache-control", "no-store");
    return c.json({
      person,
      // The page listens from here, so nothing can fall between its first reads and its event stream.
      cursor: person && (await headSeq(db)),
      public_url: settings.PUBLIC_URL,
      hidden_features: person && (await hiddenFeaturesOf(db)),
      needs_setup: !(await canAnyoneSignIn(services)),
      can_mail: await isEmailSet(db),
    });
  });

  http.post("/chat/api/login", async (c) =>
    welcome(c, await signIn(services, (await readJson(c)) ?? {}, clientAddress(c, settings))),
  );

  http.post("/chat/api/login/request", async (c) => {
    await requireAccount(db);
    await askForLink(services, (await readJson(c)) ?? {}, clientAddress(c, settings));
    return c.json({ accepted: true }, 202);
  });

  http.post("/chat/api/login/link", async (c) => welcome(c, await signInByLink(services, (await readJson(c)) ?? {})));

  http.post("/chat/api/setup", async (c) => welcome(c, await choosePassword(services, (await readJson(c)) ?? {})));

  // The page gets the token in its fragment, which later requests do not carry.
  http.get("/join/:token", (c) => c.redirect(`/chat/join#${encodeURIComponent(c.req.param("token"))}`));

  http.post("/chat/api/join/check", async (c) =>
    c.json(await checkInvite(services, (await readJson(c)) ?? {}, clientAddress(c, settings))),
  );

  http.post("/chat/api/join", async (c) =>
    welcome(c, await join(services, (await readJson(c)) ?? {}, clientAddress(c, settings))),
  );

  http.post("/chat/api/logout", async (c) => {
    const token = sessionToken(c, settings);
    if (token) await endSession(services, token);
    clearSessionCookie(c, settings);
    return c.json({ signed_out: true });
  });
}
