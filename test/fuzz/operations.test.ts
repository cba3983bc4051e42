import fc from "fast-check";
import { expect, test } from "vitest";
import { splitRoute } from "#kernel";
import { publishedSchema } from "#runtime";
import { fakeNetwork, IS_FULL_RUN, LONG, mcpRequest, report, scaled } from "#test";
import { SAMPLES } from "../registry/catalogue.ts";
import { startScene } from "../registry/scene.ts";
import { expectUnharmed, fuzz } from "./judge.ts";
import { inputsFor } from "./values.ts";

const PRIVATE_WORDS = "words between two others";
const ENGINES = process.env.TEST_DATABASE_URL ? ["sqlite", "postgres"] : ["sqlite"];

async function newScene(engine, options = {}) {
  // Whatever URL the fuzzer makes up, nothing is resolved or sent.
  const network = { ...fakeNetwork(), ...options.network };
  const scene = await startScene({
    ...options,
    engine,
    network,
    settings: { ...options.settings, WAIT_MAX_SECONDS: 1 },
  });
  await scene.register("third");
  const { message_id, thread_id } = await scene.claude.call("send_message", { to: "third", text: PRIVATE_WORDS });
  return { ...scene, options, known: ["codex", "claude", "owner", "third", "general", message_id, thread_id] };
}

/** Fails if earlier calls have left the scene unfit, as by revoking or pausing codex. */
async function rightInput(scene, { input }) {
  await scene.codex.call("send_room_message", { room: "general", text: "still here" });
  await (await scene.signIn("owner")).call("send_room_message", { room: "general", text: "go on" });
  return typeof input === "function" ? input(scene) : input;
}

function overRoute({ http }, prefix, headers, input) {
  const { method, path } = splitRoute(http);
  const asText = (value) => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));
  const filled = path.replace(/:(\w+)(\{.*\})?/g, (_, field) =>
    encodeURIComponent(asText(input[field]).toWellFormed()),
  );
  if (method !== "GET") return { method, path: prefix + filled, headers, body: JSON.stringify(input) };
  const query = new URLSearchParams(Object.entries(input).map(([field, value]) => [field, asText(value)]));
  return { method, path: `${prefix}${filled}?${query}`, headers };
}

async function requestsFor(scene, operation, right) {
  const ids = Object.values(right).filter((value) => typeof value === "string");
  const inputs = inputsFor(publishedSchema(operation.input), right, [...scene.known, ...ids]);
  const json = { "content-type": "application/json" };
  // Node itself refuses a longer URL, and may close the connection before the client has sent all of it.
  const route = (...how) =>
    inputs.map((input) => overRoute(operation, ...how, input)).filter(({ path }) => path.length < 15_000);
  if (operation.who !== "member") {
    return route("/chat/api", { ...json, cookie: (await scene.signIn("owner")).cookie, origin: scene.url });
  }
  const authorization = `Bearer ${scene.codex.token}`;
  const overMcp = inputs.map((input) => {
    const { headers, body } = mcpRequest("tools/call", { name: operation.name, arguments: input });
    return { method: "POST", path: "/mcp", headers: { ...headers, authorization }, body: JSON.stringify(body) };
  });
  return fc.oneof(overMcp, route("/api", { ...json, authorization }));
}

test.each(ENGINES)("on %s, no input makes an operation fail on our side, hang or leak", LONG, async (engine) => {
  const count = scaled(6, 150);
  const findings = [];
  let [scene, accepted] = [undefined, 0];

  for (const [name, sample] of SAMPLES) {
    // The short run keeps a scene for as long as it serves.
    const isReusable = !IS_FULL_RUN && scene && (!sample.options || scene.options === sample.options);
    let right = isReusable && (await rightInput(scene, sample).catch(() => undefined));
    if (!right) {
      await scene?.stop();
      scene = await newScene(engine, sample.options);
      right = await rightInput(scene, sample);
    }
    const operation = scene.app.dispatcher.operations.find((each) => each.name === name);
    const secrets = [scene.claude.token, ...(operation.who === "member" ? [PRIVATE_WORDS] : [])];
    const outcome = await fuzz(scene, await requestsFor(scene, operation, right), { count, secrets });
    findings.push(...outcome.findings.slice(0, 2).map((finding) => `${name}: ${finding}`));
    accepted += outcome.accepted;
    if (outcome.findings.length === 0) await expectUnharmed(scene);
    else findings.push(scene.log.splice(0).find(({ level }) => level === "error")?.err);
  }

  expect(findings).toEqual([]);
  expect(accepted, "the inputs get past validation often enough to mean something").toBeGreaterThan(
    (SAMPLES.size * count) / 5,
  );
  report(`${SAMPLES.size * count} calls to ${SAMPLES.size} operations on ${engine}, ${accepted} of them accepted`);
});
