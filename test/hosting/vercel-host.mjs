// Stands in for Vercel: serves the entry point, gives each request a deadline, and collects what it asks to finish.
import { AsyncLocalStorage } from "node:async_hooks";
import { serve } from "@hono/node-server";
import entry from "../../api/index.js";

const contexts = new AsyncLocalStorage();
globalThis[Symbol.for("@vercel/request-context")] = { get: () => contexts.getStore() };
const unfinished = [];

function fetch({ url, method, headers, body, signal }) {
  const request = new Request(url, { method, headers, body, signal, duplex: "half" });
  const deadline = new Date(Date.now() + Number(request.headers.get("x-function-ms") ?? 60_000)).toISOString();
  return contexts.run({ deadline, waitUntil: (work) => unfinished.push(work) }, () => entry.fetch(request));
}

process.on("message", async () => process.send((await Promise.all(unfinished.splice(0))).length));
serve({ fetch, port: 0, hostname: "127.0.0.1", overrideGlobalObjects: false }, ({ port }) => process.send(port));
