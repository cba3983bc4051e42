/**
 * Runs inside QuickJS before the function does. It builds the few globals that a function gets out of `host`, which
 * takes and gives only strings and numbers. Nothing here is trusted: the function could undo all of it.
 */
export const PRELUDE = `(host) => {
  const { parse, stringify } = JSON;
  const show = (value) => {
    if (typeof value !== "object" || value instanceof Error) return String(value);
    try { return stringify(value); } catch { return String(value); }
  };
  const log = (...values) => host.log(values.map(show).join(" "));
  globalThis.console = { log, info: log, warn: log, error: log, debug: log };
  globalThis.btoa = (text) => host.btoa(String(text));
  globalThis.atob = (text) => host.atob(String(text));

  const waiting = new Map();
  if (host.request) globalThis.fetch = async function fetch(url, { method, headers, body } = {}) {
    const id = host.request(stringify({ url: String(url), method, headers, body: body ?? undefined }));
    const reply = await new Promise((resolve) => waiting.set(id, resolve));
    if (reply.error) throw new TypeError(reply.error);
    return {
      status: reply.status,
      ok: reply.status >= 200 && reply.status < 300,
      headers: { get: (name) => new Map(Object.entries(reply.headers)).get(name.toLowerCase()) ?? null },
      text: async () => reply.text,
      json: async () => parse(reply.text),
    };
  };

  return {
    hasHandler: () => typeof handler === "function",
    call: async (input) => stringify(await handler(parse(input))) ?? "null",
    receive(json) {
      const reply = parse(json);
      waiting.get(reply.id)(reply);
    },
    describe(error) {
      const frames = String(error?.stack ?? "").split("\\n").filter((frame) => frame.includes("function.js"));
      return [show(error), ...frames.slice(0, 5)].join("\\n");
    },
  };
}`;
