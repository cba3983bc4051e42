import {
  CLAUDE_CODE,
  calls,
  compilerModel,
  draftOf,
  fakeNetwork,
  isForJudge,
  outsideMcpServer,
  promptIn,
  scriptedModel,
  vendorSites,
  verdict,
} from "#test";
import { leadingTo } from "../registry/scene.ts";
import { slackStandIn } from "../support/slack.ts";

export const DOUBLING = "async function handler({ n }) { return n * 2; }";
export const ASKS_FOR_A_DRAFT = "Double a number";
export const ASKS_FOR_A_TERM = "Define our uptime";

function turnFor(request) {
  if (isForJudge(request)) return verdict(95);
  const prompt = JSON.stringify(promptIn(request));
  if (prompt.includes(ASKS_FOR_A_DRAFT)) return draftOf(DOUBLING);
  if (prompt.includes(ASKS_FOR_A_TERM) && request.tools && request.messages.at(-1).role !== "tool")
    return calls("create_term", { term: "Uptime", definition: "The share of minutes that we answer in" });
  return compilerModel()(request);
}

/** Every service that the fixtures' data names. They go by host names, so that the data holds no stand-in's port. */
export async function outsideWorld(wakerAnswer = {}) {
  const [model, slack, mcp] = await Promise.all([scriptedModel(), slackStandIn(), outsideMcpServer()]);
  model.otherwise = turnFor;
  const standIns = {
    "models.example.com": model.settings.LLM_BASE_URL,
    "slack.com": slack.url,
    "calc.example.com": mcp.url,
  };
  const answers = {
    "vectors.example.com": ({ body }) => ({
      body: {
        object: "list",
        data: JSON.parse(body).input.map((text, index) => ({ index, embedding: [1, text.length] })),
        usage: { prompt_tokens: 1 },
      },
    }),
    "api.postmarkapp.com": () => ({ body: { ErrorCode: 0, MessageID: crypto.randomUUID(), Message: "OK" } }),
    "claude.ai": () => ({ body: vendorSites().pages[CLAUDE_CODE] }),
    "hooks.example.com": () => wakerAnswer,
  };
  const real = leadingTo((url) => new URL(url.pathname, standIns[url.host]).href);
  const fake = fakeNetwork((request) => answers[new URL(request.url).host]?.(request));
  return {
    slack,
    sentTo: (host) => fake.requests.filter(({ url }) => new URL(url).host === host),
    network: { ...fake, send: (url, ...rest) => (url.host in standIns ? real : fake).send(url, ...rest) },
  };
}
