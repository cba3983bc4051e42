import { html, raw } from "hono/html";
import type { Settings } from "#kernel";

/** Never `allow-same-origin`: without it the page's origin is opaque, and it has neither our cookie nor our storage. */
export const SANDBOX =
  "allow-scripts allow-forms allow-modals allow-downloads allow-popups allow-popups-to-escape-sandbox";

/** As a header, the sandbox holds however the page is opened. Pages may use libraries and data from the web. */
export const sandboxHeaders = ({ PUBLIC_URL }: Settings, ...further: string[]) => ({
  "content-security-policy": [
    `sandbox ${SANDBOX}`,
    "default-src https: data: blob: 'unsafe-inline' 'unsafe-eval'",
    `img-src https: data: blob: 'self' ${PUBLIC_URL}`,
    // A table's public form, also where this server is not on HTTPS.
    `connect-src https: data: blob: ${PUBLIC_URL}/forms/`,
    "form-action 'none'",
    "object-src 'none'",
    ...further,
  ].join("; "),
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
  "cache-control": "no-store",
});

const DOCUMENT_START = `<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">`;

/** Our frames may show no other site, so a link that was followed in one would leave it blank. */
const OPEN_LINKS_APART = `addEventListener("click", (event) => {
  const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
  if (top !== window && link?.protocol.startsWith("http") && !link.getAttribute("href").startsWith("#")) link.target = "_blank";
}, true);`;

/** Runs what the web app sends it. A `srcdoc` frame would inherit the app's policy, which allows no such script. */
export const PREVIEW_FRAME = `${DOCUMENT_START}
<script>
onmessage = ({ source, data: message }) => {
  if (source !== parent || message?.type !== "sandbox:run") return;
  onmessage = null;
  window.__ARTIFACT_DATA__ = message.data;
  document.open();
  ${OPEN_LINKS_APART}
  document.write("<!doctype html>" + message.html.trimStart());
  document.close();
};
</script>`;

/** Stands in for the web app, so the page finds its state whoever frames it. What it saves is dropped. */
const READ_ONLY_HOST = `(() => {
  window.parent = window;
  const send = () => postMessage({ type: "artifact:state", data: window.__ARTIFACT_DATA__ }, "*");
  addEventListener("message", ({ source, data }) => source === window && data?.type === "artifact:ready" && send());
  addEventListener("load", send);
})();`;

/** Our tags go first. A parser then ignores the content's own doctype, and merges its head into ours. */
export function standalonePage(head: unknown, content: string, state: unknown = {}) {
  const data = JSON.stringify(state).replaceAll("<", "\\u003c");
  return html`${raw(DOCUMENT_START)}
${head}
<script>window.__ARTIFACT_DATA__ = ${raw(data)};
${raw(READ_ONLY_HOST)}
${raw(OPEN_LINKS_APART)}</script>
${raw(content.trimStart())}`;
}
