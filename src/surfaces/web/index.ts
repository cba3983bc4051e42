import type { Runtime } from "#runtime";
import type { Http } from "#surfaces/http";
import { mountOperations } from "#surfaces/rest";
import { requireCookie, sameOriginOnly } from "./cookie.ts";
import { mountPages } from "./pages.ts";
import { mountSignIn } from "./sign-in.ts";

export { cookieCredential } from "./cookie.ts";

/** The web app, and the same routes as `/api` for a person's cookie. */
export function mountWeb(http: Http, runtime: Runtime): void {
  const { services } = runtime;
  http.use("/chat/api/*", sameOriginOnly(services.settings));
  mountSignIn(http, services);
  mountOperations(http, runtime, {
    prefix: "/chat/api",
    surface: "browser",
    credentialOf: (c) => requireCookie(c, services),
  });
  mountPages(http);
}
