import { TOOLSETS } from "#kernel";
import { startBus } from "./bus.ts";
import { standIn, until } from "./resources.ts";

/** The server-sent events of OpenAI's chat completions, with OpenRouter's comments and price. */
function streamTo(response, model) {
  const send = (fields) =>
    response.write(
      `data: ${JSON.stringify({ id: "gen-1", object: "chat.completion.chunk", created: 1, model, ...fields })}\n\n`,
    );
  const delta = (content, finish_reason = null) => send({ choices: [{ index: 0, delta: content, finish_reason }] });
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.write(": OPENROUTER PROCESSING\n\n");
  delta({ role: "assistant", content: "" });
  return {
    send,
    delta,
    response,
    write: (content) => delta({ content }),
    /** A call's arguments come in pieces. */
    call(index, name, input) {
      const text = typeof input === "string" ? input : JSON.stringify(input ?? {});
      delta({
        tool_calls: [{ index, id: `call_${crypto.randomUUID()}`, type: "function", function: { name, arguments: "" } }],
      });
      for (const piece of [text.slice(0, 5), text.slice(5)])
        delta({ tool_calls: [{ index, function: { arguments: piece } }] });
    },
    end({ finish = "stop", cost = 0.001, usage } = {}) {
      delta({}, finish);
      send({ choices: [], usage: { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110, cost, ...usage } });
      response.end("data: [DONE]\n\n");
    },
  };
}

/**
 * An OpenAI-compatible endpoint that takes its turns from a script. A turn is one of:
 *
 * - text, or `{text, calls: [[tool, input]], cost, finish, usage, deltas}`, where a text `input` is sent as it is, and
 *   `deltas` come before all else;
 * - `{status, error, headers}`, a refusal;
 * - `{hold: text}`, which leaves the stream open: `await model.held()` gives its `write`, `end` and `response`;
 * - a function from the request to a turn.
 *
 * After the script, it takes `model.otherwise`. `model.requests` are the parsed bodies.
 * A guardrails' call is kept apart, in `model.screenings`, and takes the turn `model.verdict`: by default, a pass.
 */
export async function scriptedModel(...script) {
  const held = [];
  const model = {
    requests: [],
    otherwise: "Done.",
    screenings: [],
    verdict: violates(),
    script: (...turns) => script.push(...turns),
    held: () => until(() => held.shift()),
    /** What the tools had returned by the latest request. */
    results: () =>
      model.requests
        .at(-1)
        .messages.filter(({ role }) => role === "tool")
        .map(({ content }) => content),
    /** All that it was ever sent. */
    heard: () => JSON.stringify(model.requests.map(({ messages }) => messages)),
  };
  const { url } = await standIn(async ({ body, headers }, response) => {
    const request = { ...JSON.parse(body), headers };
    const isScreening = String(request.messages?.[0].content).startsWith("You screen a text");
    (isScreening ? model.screenings : model.requests).push(request);
    const next = isScreening ? model.verdict : (script.shift() ?? model.otherwise);
    const given = typeof next === "function" ? await next(request) : next;
    const turn = typeof given === "string" ? { text: given } : given;
    if (turn.status) {
      response.writeHead(turn.status, { "content-type": "application/json", ...turn.headers });
      return response.end(JSON.stringify({ error: { message: "Something went wrong", ...turn.error } }));
    }
    const stream = streamTo(response, request.model);
    for (const delta of turn.deltas ?? []) stream.delta(delta);
    for (const word of (turn.hold ?? turn.text ?? "").match(/\s*\S+/g) ?? []) stream.write(word);
    if (turn.hold !== undefined) return held.push(stream);
    for (const [index, [name, input]] of (turn.calls ?? []).entries()) stream.call(index, name, input);
    stream.end({ finish: turn.calls ? "tool_calls" : "stop", ...turn });
  });
  return Object.assign(model, {
    settings: { LLM_BASE_URL: `${url}/v1`, LLM_API_KEY: "sk-scripted", LLM_MODEL: "scripted" },
  });
}

/** A turn that finds these guardrails violated, and all others kept. */
export const violates =
  (...names) =>
  ({ messages }) => {
    const checks = [...messages[0].content.matchAll(/^Check "(.+?)"/gm)].map(([, name]) => name);
    return JSON.stringify({
      verdicts: checks.map((name) => ({ name, violated: names.includes(name), reason: "So the model found" })),
    });
  };

/** A turn that calls one tool. */
export const calls = (name, input) => ({ calls: [[name, input]] });

/** A turn that answers Forge with this source. */
export function draftOf(source, more = {}) {
  const input_schema = { properties: { n: { type: "number" } }, required: ["n"] };
  const about = { name: "double", description: "Doubles a number", input_schema, sample_input: { n: 21 }, ...more };
  return ["Here it is.", "```json", JSON.stringify(about), "```", "```js", source, "```"].join("\n");
}

/** A bus whose agents have every toolset, with `ai` on a scripted `model`. */
export async function startAssistant({ settings, ...options } = {}) {
  const model = await scriptedModel();
  const bus = await startBus({ toolsets: [...TOOLSETS], ...options, settings: { ...model.settings, ...settings } });

  const runFor = (message_id) =>
    until(async () =>
      (await bus.admin("list_runs", { limit: 100 })).runs.findLast((run) => run.message_id === message_id),
    );
  /** Resolves to the run and its `trace`, once it has one of these statuses. */
  const reaches = ({ id }, statuses = ["done", "failed", "stopped"]) =>
    until(async () => {
      const { run, trace } = await bus.admin("get_run", { id });
      return statuses.includes(run.status) && { ...run, trace };
    });
  /** Mails a hosted agent, and resolves to the run that starts. */
  const mail = async (from, text, more) =>
    runFor((await from.call("send_message", { to: "ai", text, ...more })).message_id);
  /** The same, to the run's end. */
  const ask = async (...request) => reaches(await mail(...request));
  /** Writes in a chat, a new one unless `id` is given. Resolves to its `id`, the ended `run` and its `answer`. */
  async function chat(from, text, more = {}) {
    const sent = await from.call(more.id ? "send_chat_message" : "create_chat", { text, ...more });
    const { id = more.id, run_id } = sent;
    const run = await reaches({ id: run_id });
    const { messages } = await from.call("read_chat", { id });
    return { id, run, answer: messages.find(({ message_id }) => message_id === run.answer_id) };
  }
  return Object.assign(bus, { model, runFor, reaches, mail, ask, chat });
}

/** A judge's turn. */
export const verdict = (score, reason = "So the judge found") => JSON.stringify({ pass: score >= 50, score, reason });

export const isForJudge = ({ messages }) => String(messages[0].content).startsWith("You judge an answer");

/** What a request last asked. */
export const promptIn = ({ messages }) => messages.findLast(({ role }) => role === "user").content;
