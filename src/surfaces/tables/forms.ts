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

/** The web app's look. The snippet keeps to a plain one, so that it suits whatever page it is put in. */
const STYLE = `
:root { color-scheme: light dark; }
body {
  display: grid; place-items: center; box-sizing: border-box; min-height: 100dvh; margin: 0; padding: 24px 16px;
  background: light-dark(#f4f4f5, #0c0d10); color: light-dark(#17181c, #ececf1); font: 14px/1.5 Inter, system-ui, sans-serif;
}
main {
  display: grid; gap: 18px; box-sizing: border-box; width: 100%; max-width: 420px; padding: 28px; overflow-wrap: anywhere;
  border: 1px solid light-dark(#e5e5e9, #282a32); border-radius: 12px; background: light-dark(#fff, #1a1b21);
}
h1 { margin: 0; font-size: 20px; font-weight: 600; letter-spacing: -0.015em; line-height: 1.3; }
main .table-form { font-family: inherit; }
main .table-form :is(input, textarea) { min-width: 0; background: none; font-size: 16px; accent-color: #2459e0; }
main .table-form button { justify-self: stretch; border-color: transparent; }
`;

const page = (title: string, snippet = "") => html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${raw(STYLE)}</style>
<main>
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
