import { cors } from "hono/cors";
import { html, raw } from "hono/html";
import { BusError } from "#kernel";
import type { Services } from "#runtime";
import { type Http, readJson } from "#surfaces/http";
import { showForm, submitForm } from "#workspace/table-forms";

/** The page runs the snippet as an artifact would: in an origin of its own, without our cookie. */
const pageHeaders = ({ settings }: Services) => ({
  "content-security-policy": `sandbox allow-scripts allow-forms; default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; connect-src ${settings.PUBLIC_URL}/forms/; form-action 'none'; base-uri 'none'`,
  "cache-control": "no-store",
  "referrer-policy": "no-referrer",
  "x-robots-tag": "noindex",
});

const page = (title: string, snippet = "") => html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>${title}</title>
<main style="max-width: 28em; margin: 3em auto; padding: 0 1em; font-family: system-ui, sans-serif">
<h1>${title}</h1>
${raw(snippet)}
</main>`;

/** A form's address is the whole credential, so any page may post to it, a sandboxed one included. */
export function mountForms(http: Http, services: Services): void {
  http.use(
    "/forms/:token",
    cors({ allowMethods: ["POST"], allowHeaders: ["content-type"], exposeHeaders: ["retry-after"] }),
  );

  http.post("/forms/:token", async (c) => {
    await submitForm(services, c.req.param("token"), await readJson(c));
    return c.json({ ok: true }, 201);
  });

  http.get("/forms/:token", async (c) => {
    try {
      const { title, snippet } = await showForm(services, c.req.param("token"));
      return c.html(page(title, snippet), 200, pageHeaders(services));
    } catch (error) {
      // Whoever follows an old link is a visitor, who should not be shown JSON.
      if (!(error instanceof BusError && error.code === "not_found")) throw error;
      return c.html(page(error.message), 404, pageHeaders(services));
    }
  });
}
