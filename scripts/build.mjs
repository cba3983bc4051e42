import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { licencesOf } from "./package/licences.mjs";

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

async function buildWebApp() {
  const hash = createHash("sha256");
  for (const path of [
    "package-lock.json",
    "scripts/build.mjs",
    ...["web", "src/kernel/markdown", "src/kernel/canvas", "src/kernel/worker-jobs"].flatMap(filesIn),
  ]) {
    hash.update(path).update(readFileSync(path));
  }
  const stamp = `dist/web/.built-from-${hash.digest("hex").slice(0, 16)}`;
  if (existsSync(stamp)) return;

  // Vite follows NODE_ENV, and a test runner sets it.
  process.env.NODE_ENV = "production";
  await (await import("vite")).build({ root: "web", logLevel: "warn" });
  for (const path of filesIn("dist/web/assets").filter((file) => /\.(js|css)$/.test(file))) {
    writeFileSync(`${path}.gz`, gzipSync(readFileSync(path), { level: 9 }));
  }
  writeFileSync(stamp, "");
}

const FOR_NODE = {
  outdir: "dist",
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node20",
  logLevel: "warning",
};

// A client waits for a hook on every turn. As one file it starts a quarter sooner than as a dozen shared chunks.
const buildHook = () => build({ ...FOR_NODE, entryPoints: { hook: "src/local/hooks/run.ts" } });
const hookApart = {
  name: "hook-apart",
  setup: ({ onResolve }) => onResolve({ filter: /\/hooks\/run\.ts$/ }, () => ({ path: "./hook.js", external: true })),
};

// `z` holds every translation of its messages, a tenth of what a server loads. English is imported apart.
const withoutZodLocales = {
  name: "without-zod-locales",
  setup: ({ onLoad }) => onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: "export {};" })),
};

// Bundled and split, so that each command loads a few files and only the code that it runs.
const buildServer = () =>
  build({
    ...FOR_NODE,
    entryPoints: {
      "agent-bus": "src/cli/main.ts",
      vercel: "src/vercel.ts",
      "render-worker": "src/surfaces/shares/render-worker.ts",
      "page-worker": "src/assistant/http-tools/page-worker.ts",
      "function-worker": "src/assistant/forge/sandbox/worker.ts",
      "pattern-worker": "src/assistant/evals/pattern-worker.ts",
      "pdf-worker": "src/workspace/documents/pdf-worker.ts",
      "table-worker": "src/workspace/table-files/reader/worker.ts",
    },
    chunkNames: "chunks/[name]-[hash]",
    splitting: true,
    metafile: true,
    plugins: [hookApart, withoutZodLocales],
    external: ["@photostructure/sqlite", "pg-native"],
    // CommonJS dependencies call require() for Node's own modules.
    banner: {
      js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
    },
  });

mkdirSync("dist", { recursive: true });
for (const name of readdirSync("dist")) if (name !== "web") rmSync(join("dist", name), { recursive: true });
await buildWebApp();
await buildHook();
await build({ ...FOR_NODE, entryPoints: { "client/index": "src/client/index.ts" } });
copyFileSync(new URL(import.meta.resolve("@jitl/quickjs-wasmfile-release-sync/wasm")), "dist/quickjs.wasm");
// Last, because its output is what marks a build as complete.
const { metafile } = await buildServer();
writeFileSync("dist/LICENSES.md", licencesOf(Object.keys(metafile.inputs)));
