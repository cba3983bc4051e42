import { hash } from "node:crypto";
import { html, raw } from "hono/html";
import { isoTime, preview } from "#kernel";
import type { Artifact, Share } from "#workspace/artifacts";
import { textOfHtml } from "../../kernel/markdown/html-text.ts";
import { SANDBOX } from "./sandbox.ts";
import { STYLE } from "./style.ts";

// Every value goes through the `html` tag, which escapes it. These pages run no script.

export const PAGE_HEADERS = {
  "content-security-policy": `default-src 'none'; style-src 'sha256-${hash("sha256", STYLE, "base64")}'; img-src 'self' https:; frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'`,
  // The address is a secret. With no-referrer, a browser would send the form with `Origin: null`.
  "referrer-policy": "same-origin",
  "x-content-type-options": "nosniff",
  // So that taking a share back takes effect at once.
  "cache-control": "no-store",
};

const NOT_INDEXED = html`<meta name="robots" content="noindex">`;
const calendar = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeZone: "UTC" });

function openingOf({ data, body }: Artifact, markdown: string | undefined): string {
  if (markdown === undefined) return data.type === "html" ? "" : body.slice(0, 2000);
  const paragraphs = markdown.slice(0, 8000).match(/<(p|li)>.*?<\/\1>/gs) ?? [];
  return textOfHtml(paragraphs.join(" "));
}

/** The tags from which a chat app or a search engine makes its card. */
export function describe({ item, password_hash }: Share, url: string, markdown?: string) {
  const description = preview(openingOf(item, markdown), 200);
  const image = /<img src="(\/images\/[\w.]+)"/.exec(markdown ?? "")?.[1];
  return html`<title>${item.title}</title>
<meta property="og:type" content="article">
<meta property="og:title" content="${item.title}">
<meta property="og:url" content="${url}">
${description && html`<meta name="description" property="og:description" content="${description}">`}
${image && html`<meta property="og:image" content="${new URL(image, url).href}">`}
<meta name="twitter:card" content="${image ? "summary_large_image" : "summary"}">
${(item.visibility !== "public" || password_hash !== null) && NOT_INDEXED}`;
}

const layout = (head: unknown, body: unknown) => html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
${head}
<link rel="icon" href="/chat/icon.svg">
<style>${raw(STYLE)}</style>
</head>
<body>${body}</body>
</html>`;

const notice = (title: string, content: unknown) =>
  layout(html`<title>${title}</title>${NOT_INDEXED}`, html`<main class="notice"><h1>${title}</h1>${content}</main>`);

/** The same for a link that never was, one that went private and one in the trash. */
export const gonePage = () =>
  notice("Nothing is shared here", html`<p>The link may be mistyped, or its owner has stopped sharing it.</p>`);

export const passwordPage = (problem?: string) =>
  notice(
    "This link needs a password",
    html`<p>Ask whoever sent it to you.</p>
<form method="post">
  <label for="password">Password</label>
  <input id="password" name="password" type="password" autocomplete="off" maxlength="1000" required autofocus>
  ${problem && html`<p class="problem" role="alert">${problem}</p>`}
  <button>Open</button>
</form>`,
  );

interface Viewing {
  item: Artifact;
  head: unknown;
  rendered: string | undefined;
  pagePath: string;
  framePath: string;
}

function contentOf({ item: { title, data, body }, rendered, framePath }: Viewing) {
  if (data.type === "html") return html`<iframe title="${title}" src="${framePath}" sandbox="${SANDBOX}"></iframe>`;
  if (rendered !== undefined) return html`<article class="${data.type}">${raw(rendered)}</article>`;
  // A parser drops the first line break in a `pre`.
  return html`<article class="text"><pre>\n${body}</pre></article>`;
}

export function viewPage(viewing: Viewing) {
  const { title, data, updated_at } = viewing.item;
  return layout(
    viewing.head,
    html`<header>
  <h1>${title}</h1>
  ${data.type === "code" && data.language && html`<span>${data.language}</span>`}
  <time datetime="${isoTime(updated_at)}">${calendar.format(updated_at)}</time>
  ${data.type === "html" && html`<a href="${viewing.pagePath}">Full page</a>`}
</header>
<main>${contentOf(viewing)}</main>`,
  );
}
