// Fits Excalidraw's published build to this app while it is bundled: what is not needed goes, and nothing is loaded
// from another host or from a data: URL, which the content security policy refuses.
import type { Plugin, Rolldown } from "vite";

type Cut = [why: string, find: RegExp, replace: (this: Rolldown.PluginContext, ...match: string[]) => string];

const CHECKERED = "repeating-conic-gradient(#ccc 0 25%,#fff 0 50%)";
/** Stands for the font subsetter, 1.8 MB of WebAssembly. An exported SVG holds whole font files instead. */
const WHOLE_FONTS = `Promise.resolve({subsetToBase64:async(font)=>"data:font/woff2;base64,"+btoa(Array.from(new Uint8Array(font),(byte)=>String.fromCharCode(byte)).join(""))})`;

const CUTS: Cut[] = [
  ["other languages", /import\("\.\/locales\/(?!en-)[^"]+"\)/g, () => "null"],
  [
    "13 MB of Chinese handwriting, and a font for servers",
    /"\.\/fonts\/(Xiaolai|Liberation)\/[^"]+"/g,
    () => '"local:"',
  ],
  ["and their faces", /(n\("Liberation Sans"|n\(Mn),\.\.\.\w+\)/g, (_, start) => `${start})`],
  // A whole address also gets no fallback to a CDN.
  ["our own fonts", /(?<==)"\.\/fonts\/[^"]+\.woff2"/g, (path) => `new URL(${path},import.meta.url).href`],
  ["the subsetter", /import\("\.\/subset-shared\.chunk\.js"\)/g, () => WHOLE_FONTS],
  ["its worker", /import\("\.\/subset-worker\.chunk\.js"\)|typeof Worker<"u"/g, () => "false"],
  [
    "image shrinking, since uploads are stored whole",
    /import\("(pica|image-blob-reduce)"\)/g,
    () => "Promise.reject()",
  ],
  ["drawn cursors", /`url\(\$\{\w+\}\)[^`]*, auto`/g, () => '"crosshair"'],
  ["placing an image by its cursor", /\w+\.type==="image"&&\w+\.insertOnCanvasDirectly/g, () => "true"],
  [
    "inline icons",
    /(?<=\.src=)`data:\$\{\w+\.svg\}, ?\$\{encodeURIComponent\('([^']+)'\)\}`/g,
    function (_, source = "") {
      return `import.meta.ROLLUP_FILE_URL_${this.emitFile({ type: "asset", name: "icon.svg", source })}`;
    },
  ],
  [
    "inline backgrounds",
    /url\(data:image\/png[^)]+\)( left center)?/g,
    (_, at) => CHECKERED + (at ? " 0 0/16px 16px" : ""),
  ],
  ["style attributes in an export", /\.setAttribute\("style",("[^"]*")\)/g, (_, style) => `.style.cssText=${style}`],
  ["inline arrows", /url\('data:image\/svg[^']+'\)/g, () => "none"],
  ["the font of its menus", /@font-face\{font-family:Assistant[^}]+\}/g, () => ""],
];

const made = new Set<Cut>();

export const trimmedExcalidraw: Plugin = {
  name: "trimmed-excalidraw",
  enforce: "pre",
  apply: "build",
  transform: {
    filter: { id: /@excalidraw\/excalidraw\/dist\/prod\/[\w-]+\.(js|css)$/ },
    handler(source) {
      let code = source;
      for (const cut of CUTS) {
        const [, find, replace] = cut;
        code = code.replace(find, (...match) => {
          made.add(cut);
          return replace.apply(this, match);
        });
      }
      return { code, map: null };
    },
  },
  buildEnd(error) {
    const missed = CUTS.filter((cut) => !made.has(cut)).map(([why]) => why);
    if (!error && missed.length > 0) this.error(`Excalidraw has changed. Find again: ${missed.join("; ")}.`);
  },
};
