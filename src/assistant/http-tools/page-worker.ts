// A worker thread's entry point, built as dist/page-worker.js.
import { parentPort, workerData } from "node:worker_threads";
import Turndown from "turndown";

const converter = new Turndown({ headingStyle: "atx", codeBlockStyle: "fenced", bulletListMarker: "-" })
  .remove((node) => /^(script|style|noscript|template|svg|iframe)$/i.test(node.nodeName))
  .addRule("images by their words", { filter: "img", replacement: (_, node) => node.getAttribute("alt") ?? "" })
  .addRule("cells", { filter: ["td", "th"], replacement: (content) => ` ${content.trim().replace(/\s+/g, " ")} |` })
  .addRule("rows", { filter: "tr", replacement: (content) => `\n|${content}\n` });

parentPort?.postMessage(converter.turndown(workerData));
