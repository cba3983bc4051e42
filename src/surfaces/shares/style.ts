/** Inline, because a stranger may come through a proxy that keeps `/chat` private. */
export const STYLE = `
:root {
  color-scheme: light dark;
  --surface: light-dark(#fcfcfd, #131418);
  --wash: light-dark(#14161f0d, #ffffff0f);
  --line: light-dark(#e5e5e9, #282a32);
  --muted: light-dark(#5d606b, #a0a3af);
  --link: light-dark(#1f52d4, #8cb0ff);
  --bad: light-dark(#b42323, #ff928c);
}
* { box-sizing: border-box; margin: 0; }
:focus-visible { outline: 2px solid var(--link); outline-offset: 1px; }
body {
  display: flex; flex-direction: column; min-height: 100dvh; overflow-wrap: break-word;
  background: var(--surface); color: light-dark(#17181c, #ececf1); font: 14px/1.5 Inter, system-ui, sans-serif;
}
a { color: var(--link); text-underline-offset: 2px; }
code, pre { font-family: "JetBrains Mono", ui-monospace, monospace; }
pre { white-space: pre-wrap; tab-size: 4; }

header { display: flex; flex-wrap: wrap; align-items: center; gap: 2px 16px; min-height: 52px; padding: 8px 20px; border-bottom: 1px solid var(--line); font-size: 13px; }
header h1 { flex: auto; min-width: 0; font-size: 15px; font-weight: 600; }
header :is(span, time) { color: var(--muted); }
main { display: grid; flex: 1; grid-template-columns: minmax(0, 1fr); }
iframe { width: 100%; height: 100%; border: 0; background: #fff; color-scheme: light; }

article { width: 100%; max-width: 760px; margin: 0 auto; padding: 40px 20px 80px; font-size: 16px; line-height: 1.7; }
article > * + *, blockquote > * + * { margin-top: 1em; }
article :is(h1, h2, h3, h4, h5, h6) { font-weight: 600; letter-spacing: -0.015em; line-height: 1.25; }
article > * + :is(h1, h2, h3, h4) { margin-top: 1.6em; }
article h1 { font-size: 1.9em; }
article h2 { font-size: 1.35em; }
article :is(ul, ol) { padding-left: 1.4em; }
article li:has(> input) { margin-left: -1.4em; list-style: none; }
article img { max-width: 100%; border-radius: 8px; }
article hr { border: 0; border-top: 1px solid var(--line); }
article blockquote { padding-left: 16px; border-left: 3px solid var(--line); color: var(--muted); }
article :not(pre) > code { padding: 2px 5px; border-radius: 5px; background: var(--wash); font-size: 0.86em; }
.markdown pre { padding: 14px 16px; border: 1px solid var(--line); border-radius: 10px; background: var(--wash); font-size: 13px; }
.text pre { font: inherit; }
article.code { max-width: 1040px; padding-top: 20px; }
article table { display: block; overflow-x: auto; border-collapse: collapse; font-size: 0.92em; }
article :is(th, td) { padding: 6px 12px; border: 1px solid var(--line); }
article th { background: var(--wash); font-weight: 600; }
article th:not([align]) { text-align: start; }
.footnotes { padding-top: 1em; border-top: 1px solid var(--line); font-size: 0.88em; }
.listing { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: 16px; font-size: 13px; }
.listing [aria-hidden] { color: var(--muted); text-align: right; user-select: none; }
.listing [tabindex] { overflow-x: auto; white-space: pre; }
.hljs-comment, .hljs-meta { color: var(--muted); }
.hljs-keyword, .hljs-name, .hljs-selector-tag, .hljs-deletion { color: var(--bad); }
.hljs-string, .hljs-regexp, .hljs-addition { color: light-dark(#0f6b41, #5fd39b); }
.hljs-number, .hljs-literal, .hljs-type, .hljs-built_in, .hljs-variable { color: light-dark(#855000, #f0bb5c); }
.hljs-title, .hljs-section, .hljs-attr, .hljs-attribute { color: var(--link); }
.sr-only { position: absolute; overflow: hidden; width: 1px; height: 1px; clip-path: inset(50%); }

.notice { flex: none; gap: 8px; width: calc(100% - 32px); max-width: 400px; margin: auto; padding: 28px; border: 1px solid var(--line); border-radius: 12px; background: light-dark(#fff, #1a1b21); }
body:has(> .notice) { background: light-dark(#f4f4f5, #0c0d10); }
.notice h1 { font-size: 19px; font-weight: 600; letter-spacing: -0.015em; }
.notice > p { color: var(--muted); }
form { display: grid; gap: 8px; margin-top: 12px; font-weight: 500; }
form :is(input, button) { min-height: 40px; padding: 0 12px; border-radius: 8px; font: inherit; }
form input { border: 1px solid light-dark(#d0d1d8, #3b3d48); background: none; font-size: 16px; }
form button { margin-top: 4px; border: 0; background: #2459e0; color: #fff; cursor: pointer; }
.problem { color: var(--bad); font-weight: 400; }
`;
