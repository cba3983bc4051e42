import {
  type Authorization,
  agentsOpenTo,
  beginAuthorization,
  type Clients,
  callbackUrl,
  consentAsAdmin,
  consentWithCode,
  type Fields,
  resumeAuthorization,
} from "#bus/grants";
import { forbidden, invalid } from "#kernel";
import type { Services } from "#runtime";
import { clientAddress, type Http, type HttpContext, isOwnOrigin } from "#surfaces/http";
import { cookieCredential } from "#surfaces/web";
import { type Refusal, readForm, readQuery, refusalOf } from "./exchange.ts";
import { consentPage, PAGE_HEADERS, refusalPage } from "./pages.ts";

const DECLINED = { error: "access_denied", error_description: "The connection was cancelled on the consent page." };

/** The part of the flow that a person sees. Consent is asked every time: no cookie remembers an earlier one. */
export function mountConsent(http: Http, services: Services, clients: Clients): void {
  const { db, log, settings } = services;

  const page = (answer: (c: HttpContext) => Promise<Response>) => (c: HttpContext) => {
    for (const [name, value] of Object.entries(PAGE_HEADERS)) c.header(name, value);
    return answer(c).catch((thrown) => {
      const { status: given, ...error } = refusalOf(c, log, thrown);
      // 401 would ask the browser for a credential, but it is the client that is in doubt.
      const status = given === 401 ? 400 : given;
      return c.req.header("accept")?.includes("text/html") ? c.html(refusalPage(error), status) : c.json(error, status);
    });
  };

  async function showForm(c: HttpContext, authorization: Authorization, request = "", refusal?: Refusal) {
    const actor = (await cookieCredential(c, services))?.actor;
    const form = consentPage({
      authorization,
      request,
      busHost: new URL(settings.PUBLIC_URL).host,
      cancelUrl: callbackUrl(settings, authorization, DECLINED),
      agents: actor?.isAdmin ? await agentsOpenTo(db, authorization.client) : undefined,
      problem: refusal?.error_description,
    });
    return c.html(form, refusal?.status);
  }

  async function consent(c: HttpContext, authorization: Authorization, { agent, code }: Fields) {
    if (agent !== undefined) {
      return consentAsAdmin(services, authorization, agent, (await cookieCredential(c, services))?.actor);
    }
    if (!code?.trim()) throw invalid("Type the pairing code.");
    return consentWithCode(services, authorization, code, clientAddress(c, settings));
  }

  http.get(
    "/authorize",
    page(async (c) => c.redirect(await beginAuthorization(services, clients, readQuery(c)))),
  );

  http.get(
    "/consent",
    page(async (c) => {
      const { request } = readQuery(c);
      return showForm(c, await resumeAuthorization(services, clients, request), request);
    }),
  );

  http.post(
    "/consent",
    page(async (c) => {
      // A foreign page could otherwise use an administrator's cookie, or lock its visitor out with wrong codes.
      if (!isOwnOrigin(c, settings, c.req.header("origin") ?? "")) {
        throw forbidden(`This form must be sent from its own page at ${settings.PUBLIC_URL}.`);
      }
      const form = await readForm(c);
      const authorization = await resumeAuthorization(services, clients, form.request);
      return consent(c, authorization, form).then(
        (callback) => c.redirect(callback, 303),
        (thrown) => showForm(c, authorization, form.request, refusalOf(c, log, thrown)),
      );
    }),
  );
}
