import { standIn } from "#test";

export const WITHOUT_THE_BUS = "Said without the tools of the bus.";
export const ANSWER = "Answered by the scripted model.";

/**
 * The next move of a model that reads its mail when its user or a nudge asks it to, and replies to each request.
 * `latest` is all that was added to the conversation since its last move.
 */
function nextMove(latest, answered) {
  const inInbox = latest.includes("open_not_shown") ? /(msg_\w{26})\W+seq/.exec(latest) : null;
  const request = (inInbox ?? /New request (msg_\w{26})/.exec(latest))?.[1];
  if (request && !answered.has(request)) {
    answered.add(request);
    return { tool: "reply", input: { message_id: request, text: ANSWER } };
  }
  if (/Check your mail|news of a task, is waiting/.test(latest)) return { tool: "read_inbox", input: {} };
  return { text: "Turn over." };
}

const afterLast = (items, isOwn) => JSON.stringify(items.slice(items.findLastIndex(isOwn) + 1));

const anthropic = {
  matches: (url) => /\/v1\/messages(\?|$)/.test(url),
  latest: (body) => afterLast(body.messages, ({ role }) => role === "assistant"),
  events({ tool, isBuiltIn, input, text }, id) {
    const name = isBuiltIn ? tool : `mcp__agent-bus__${tool}`;
    const usage = { input_tokens: 10, output_tokens: 10 };
    const block = tool ? { type: "tool_use", id: `toolu_${id}`, name, input: {} } : { type: "text", text: "" };
    const delta = tool
      ? { type: "input_json_delta", partial_json: JSON.stringify(input) }
      : { type: "text_delta", text };
    return [
      {
        type: "message_start",
        message: { id: `m${id}`, type: "message", role: "assistant", model: "scripted", content: [], usage },
      },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: tool ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },
};

const openai = {
  matches: (url) => url.endsWith("/responses"),
  latest: (body) => afterLast(body.input, ({ role, type }) => role === "assistant" || type === "function_call"),
  events({ tool, input, text }, id) {
    const item = tool
      ? {
          type: "function_call",
          namespace: "mcp__agent_bus",
          name: tool,
          call_id: `call_${id}`,
          arguments: JSON.stringify(input),
        }
      : { type: "message", role: "assistant", content: [{ type: "output_text", text }] };
    return [
      { type: "response.created", response: { id: `r${id}` } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id: `r${id}` } },
    ];
  },
};

const google = {
  matches: (url) => url.includes(":streamGenerateContent"),
  latest: (body) => afterLast(body.contents, ({ role }) => role === "model"),
  events({ tool, isBuiltIn, input, text }) {
    const part = tool ? { functionCall: { name: isBuiltIn ? tool : `mcp_agent-bus_${tool}`, args: input } } : { text };
    return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
  },
};

/**
 * One stand-in for the three vendors' model APIs. `turns` holds each request of a main conversation, and its move.
 * `forcedMoves` go to whichever client asks next. `react` may answer `latest` with moves for the client that sent it.
 */
export async function scriptedModel() {
  const answered = new Set();
  const turns = [];
  const model = { turns, isDown: false, forcedMoves: [], react: (_latest) => [] };
  const intended = new Map([anthropic, openai, google].map((api) => [api, []]));
  function moveFor(api, latest) {
    intended.get(api).push(...model.react(latest));
    return model.forcedMoves.shift() ?? intended.get(api).shift() ?? nextMove(latest, answered);
  }
  const { url } = await standIn((request, response, id) => {
    const api = [anthropic, openai, google].find(({ matches }) => matches(request.url));
    if (!api) return response.writeHead(404).end("{}");
    const body = JSON.parse(request.body);
    // A client also asks for titles and the like, and offers none of our tools then.
    const isMain = /agent.bus/.test(JSON.stringify(body.tools ?? []));
    const latest = api.latest(body);
    const move = isMain ? moveFor(api, latest) : { text: WITHOUT_THE_BUS };
    if (isMain) turns.push({ whole: request.body, latest, move });
    if (model.isDown) return response.writeHead(400).end("{}");

    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of api.events(move, id)) {
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  return Object.assign(model, { url });
}
