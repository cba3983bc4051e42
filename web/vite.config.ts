import { createRequire } from "node:module";
import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";
import { trimmedExcalidraw } from "./whiteboards/trimming.ts";

/** The app speaks English, and React Aria would bring its strings in some thirty other languages. */
const englishOnly: Plugin = {
  name: "english-only",
  enforce: "pre",
  load: {
    filter: { id: /react-(aria|stately).*\/intl\/.*(?<!en-US)\.mjs$/ },
    handler: () => "export default undefined",
  },
};

/** The browser's build of this table asks the DOM, which a worker lacks. */
const withoutDom: Plugin = {
  name: "without-dom",
  enforce: "pre",
  resolveId: {
    filter: { id: /^decode-named-character-reference$/ },
    handler: (id, importer = "") => createRequire(importer).resolve(id),
  },
};

export default defineConfig({
  base: "/chat/",
  worker: { plugins: () => [withoutDom] },
  plugins: [react(), tailwindcss(), englishOnly, trimmedExcalidraw],
  // The server puts a fresh nonce here in each answer.
  html: { cspNonce: "__NONCE__" },
  build: {
    outDir: "../dist/web",
    emptyOutDir: true,
    license: { fileName: "LICENSES.md" },
    // The content security policy allows no data: URL.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
  },
  server: { proxy: { "/chat/api": { target: `http://127.0.0.1:${process.env.PORT ?? 43123}` } } },
});
