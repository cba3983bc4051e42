/** The web app's look, inline: a person reaches this page through a proxy that may keep `/chat` private. */
export const STYLE = `
:root {
  color-scheme: light dark;
  --canvas: light-dark(#f4f4f5, #0c0d10);
  --raised: light-dark(#fff, #1a1b21);
  --wash: light-dark(#14161f0d, #ffffff0f);
  --line: light-dark(#e5e5e9, #282a32);
  --edge: light-dark(#d0d1d8, #3b3d48);
  --ink: light-dark(#17181c, #ececf1);
  --muted: light-dark(#5d606b, #a0a3af);
  --action: light-dark(#2459e0, #3366e8);
  --link: light-dark(#1f52d4, #8cb0ff);
  --bad: light-dark(#b42323, #ff928c);
  --mono: "JetBrains Mono", ui-monospace, monospace;
}
* { box-sizing: border-box; margin: 0; }
:focus-visible { outline: 2px solid var(--link); outline-offset: 1px; }
body {
  display: grid; place-items: center; min-height: 100dvh; padding: 24px 16px; overflow-wrap: anywhere;
  background: var(--canvas); color: var(--ink); font: 14px/1.5 Inter, system-ui, sans-serif;
}
main { width: 100%; max-width: 420px; }
h1 { font-size: 20px; font-weight: 600; letter-spacing: -0.015em; line-height: 1.3; }
h1 + .lead { margin-top: -10px; }
a { color: var(--link); text-underline-offset: 2px; }
code { font: 0.95em var(--mono); white-space: nowrap; }

.brand { display: flex; justify-content: center; align-items: center; gap: 10px; margin-bottom: 20px; font-size: 15px; font-weight: 600; }
.brand img { width: 26px; height: 26px; border-radius: 7px; box-shadow: 0 0 0 1px var(--line); }
.card { display: grid; gap: 18px; padding: 28px; border: 1px solid var(--line); border-radius: 12px; background: var(--raised); }
.lead, .hint, dt, summary, ::placeholder { color: var(--muted); }
.hint { font-size: 12px; }
.problem { padding: 10px 12px; border-radius: 8px; color: var(--bad); background: color-mix(in srgb, var(--bad) 8%, transparent); }

dl { padding: 2px 12px; border: 1px solid var(--line); border-radius: 8px; font-size: 13px; }
dl div { display: flex; justify-content: space-between; gap: 16px; padding: 8px 0; }
dl div + div { border-top: 1px solid var(--line); }
dt { flex: none; }
dd { overflow: hidden; font-weight: 500; text-align: end; }

form { display: grid; gap: 6px; }
label { font-size: 13px; font-weight: 500; }
input, select, .button { width: 100%; min-height: 40px; padding: 0 12px; border: 1px solid var(--edge); border-radius: 8px; background: var(--raised); color: inherit; font: inherit; }
input { min-height: 52px; font: 500 22px var(--mono); letter-spacing: 0.14em; text-align: center; text-transform: uppercase; }
input:focus-visible { outline-offset: -1px; }
.actions { display: grid; grid-template-columns: 2fr 1fr; gap: 8px; margin-top: 12px; }
.button { display: grid; place-items: center; font-weight: 500; text-decoration: none; cursor: pointer; }
.button:hover { background: var(--wash); }
.button.primary { border-color: transparent; background: var(--action); color: #fff; }
.button.primary:hover { filter: brightness(1.1); }

details { padding-top: 16px; border-top: 1px solid var(--line); font-size: 13px; }
summary { cursor: pointer; }
details[open] summary { margin-bottom: 12px; }
`;

export const ICON = `data:image/svg+xml,${encodeURIComponent(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">
<rect width="32" height="32" rx="8" fill="#1b1d24"/>
<path d="M6 16h20M10 16v-5M16 16v5M22 16v-5" stroke="#fff" stroke-width="2" stroke-linecap="round"/>
<circle cx="10" cy="9.5" r="3" fill="#34c3a0"/><circle cx="16" cy="22.5" r="3" fill="#e5835a"/>
<circle cx="22" cy="9.5" r="3" fill="#a98bf7"/></svg>`)}`;
