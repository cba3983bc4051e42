import { generateText, streamText } from "ai";
import { expect, test, vi } from "vitest";
import { standIn, startWorkspace, until } from "#test";
import { languageModel, requireProfile } from "./index.ts";

const REPLY = { id: "c1", created: 1, usage: { prompt_tokens: 1, completion_tokens: 1 } };

/** Answers with the name of the model that was asked. Like OpenAI's reasoning models, it takes no `max_tokens`. */
const chatEndpoint = () =>
  standIn(({ body }, response) => {
    const error = { message: "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead." };
    if (JSON.parse(body).max_tokens) return response.writeHead(400).end(JSON.stringify({ error }));
    const message = { role: "assistant", content: JSON.parse(body).model };
    response.end(JSON.stringify({ ...REPLY, choices: [{ index: 0, finish_reason: "stop", message }] }));
  });

const modelFor = async ({ app: { services } }, role) => languageModel(services, await requireProfile(services, role));
const ask = async (bus, role) => (await generateText({ model: await modelFor(bus, role), prompt: "hello" })).text;
const profilesOf = async ({ owner }) => (await owner.call("list_model_profiles")).profiles;

test("without a model, a role says where to set one", async () => {
  const bus = await startWorkspace();
  await expect(ask(bus, "utility")).rejects.toMatchObject({
    code: "unavailable",
    message: expect.stringContaining("Settings"),
  });
  expect(await bus.owner.attempt("set_model_profile", { role: "utility", model: "small" })).toMatchObject({
    code: "invalid",
    detail: expect.stringContaining("base_url"),
  });
});

test("an OpenRouter key alone selects OpenRouter for the chat roles", async () => {
  const openRouter = { base_url: "https://openrouter.ai/api/v1", model: "openrouter/auto", has_key: true };
  expect(await profilesOf(await startWorkspace({ OPENROUTER_API_KEY: "sk-or-1" }))).toMatchObject([
    openRouter,
    openRouter,
    { model: null },
  ]);
});

test("a repointed role applies to the next request on every server, until it is reset", async () => {
  const endpoint = await chatEndpoint();
  const bus = await startWorkspace({ LLM_BASE_URL: `${endpoint.url}/v1/`, LLM_API_KEY: "sk-1", LLM_MODEL: "large" });
  const second = await bus.secondServer();
  expect(await ask(second, "utility")).toBe("large");
  expect(endpoint.requests).toMatchObject([{ url: "/v1/chat/completions", headers: { authorization: "Bearer sk-1" } }]);

  await bus.owner.call("set_model_profile", { role: "utility", model: "small" });
  expect([await ask(second, "utility"), await ask(second, "orchestrator")]).toEqual(["small", "large"]);
  await bus.owner.call("reset_model_profile", { role: "utility" });
  expect(await ask(second, "utility")).toBe("large");
});

test("a key goes only to the endpoint that it was given for, and is never shown or stored in the clear", async () => {
  const [first, other] = [await chatEndpoint(), await chatEndpoint()];
  const bus = await startWorkspace({ LLM_BASE_URL: first.url, LLM_API_KEY: "sk-server", LLM_MODEL: "large" });
  async function keySent(endpoint, choice) {
    await bus.owner.call("set_model_profile", {
      role: "orchestrator",
      model: "own",
      base_url: endpoint.url,
      ...choice,
    });
    await ask(bus, "orchestrator");
    return endpoint.requests.at(-1).headers.authorization;
  }
  expect(await keySent(other)).toBeUndefined();
  expect(await keySent(other, { api_key: "sk-own" })).toBe("Bearer sk-own");
  expect(await keySent(other, { model: "newer", base_url: `${other.url}/chat/completions` })).toBe("Bearer sk-own");
  const stored = await bus.app.services.db.selectFrom("server_state").selectAll().execute();
  expect(JSON.stringify([await profilesOf(bus), stored, bus.log])).not.toMatch(/sk-(own|server)/);
  expect(await keySent(first)).toBeUndefined();
});

test("a test of a role says how it went, without the key that the endpoint repeats", async () => {
  const refusing = await standIn((_, response) =>
    response.writeHead(401).end('{"error":{"message":"Wrong key: sk-bad"}}'),
  );
  const { owner } = await startWorkspace({ LLM_BASE_URL: (await chatEndpoint()).url, LLM_MODEL: "large" });
  await owner.call("set_model_profile", { role: "embedding", model: "m", base_url: refusing.url, api_key: "sk-bad" });
  expect(await owner.call("test_model_profile", { role: "orchestrator" })).toMatchObject({ ok: true });
  expect(await owner.call("test_model_profile", { role: "embedding" })).toMatchObject({
    ok: false,
    detail: "HTTP 401: Wrong key: (the key)",
  });
});

test("an endpoint whose name leads to a private address is not called", async () => {
  const network = { resolve: async () => ["10.0.0.5"], send: vi.fn() };
  const { owner } = await startWorkspace({ LLM_BASE_URL: "http://models.example", LLM_MODEL: "large" }, { network });
  expect((await owner.call("test_model_profile", { role: "utility" })).detail).toContain("OUTBOUND_ALLOW_HOSTS");
  expect(network.send).not.toHaveBeenCalled();
});

test("an answer streams as it comes, and stopping it closes the connection", async () => {
  let isClosed = false;
  const endpoint = await standIn((_, response) => {
    response.on("close", () => {
      isClosed = true;
    });
    response.write(`data: ${JSON.stringify({ ...REPLY, choices: [{ index: 0, delta: { content: "first" } }] })}\n\n`);
  });
  const bus = await startWorkspace({ LLM_BASE_URL: endpoint.url, LLM_MODEL: "large" });
  const stop = new AbortController();
  const model = await modelFor(bus, "orchestrator");
  const heard = [];
  for await (const text of streamText({ model, prompt: "hello", abortSignal: stop.signal }).textStream) {
    heard.push(text);
    stop.abort();
  }
  expect(heard).toEqual(["first"]);
  await until(() => isClosed);
});
