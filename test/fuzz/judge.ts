import fc from "fast-check";
import { expect } from "vitest";
import { SEED, until } from "#test";

/** There to end a hang, not to time anything. */
const PATIENCE_MS = 30_000;
const AT_ONCE = 20;

const OUR_FAULT = /"error":"(internal|unavailable|server_error)"|"code":-32603/;
// `function.js` is the caller's own source, when they try a function.
const INTERNALS =
  /node_modules|(?<!\bfunction)\.[jt]s:\d+|SQLITE_|syntax error|violates|Cannot read propert|is not a function|is not iterable/;

async function bodyOf(response) {
  if (!response.headers.get("content-type")?.includes("event-stream")) return response.text();
  // A stream may rightly stay open.
  for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) return chunk;
  return "";
}

/**
 * Sends `count` requests, each `{path, ...init}`, several at once. Gives those that met a fault of ours, hung, or
 * were shown the server's insides or one of `secrets`, and how many were accepted.
 */
export async function fuzz(bus, requests, { count, secrets }) {
  const outcome = { findings: [], accepted: 0 };

  async function send({ path, ...init }) {
    const found = (problem) =>
      outcome.findings.push(`${problem}, for ${init.method} ${path} ${init.body ?? ""}`.slice(0, 1000));
    try {
      const response = await fetch(bus.url + path, {
        ...init,
        redirect: "manual",
        signal: AbortSignal.timeout(PATIENCE_MS),
      });
      const body = await bodyOf(response);
      if (response.status >= 500 || OUR_FAULT.test(body) || INTERNALS.test(body))
        found(`${response.status} ${body.slice(0, 300)}`);
      if (secrets.some((secret) => body.includes(secret))) found("showed a secret");
      if (response.status < 400 && !/"error":[{"]/.test(body)) outcome.accepted++;
    } catch (error) {
      found(error.cause ?? error);
    }
  }

  const waiting = fc.sample(fc.noBias(requests), { seed: SEED, numRuns: count });
  while (waiting.length > 0) await Promise.all(waiting.splice(0, AT_ONCE).map(send));
  return outcome;
}

export async function expectUnharmed(bus) {
  await until(() => bus.app.services.feed.openSubscriptions === 0);
  expect(bus.log.filter(({ level }) => level === "error")).toEqual([]);
  expect(await bus.app.isStorageUp()).toBe(true);
  expect(Object.keys(Object.prototype)).toEqual([]);
}
