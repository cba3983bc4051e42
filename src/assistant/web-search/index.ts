import { z } from "zod";
import { complete, userMessage } from "#assistant/completions";
import { ADDED_TOOL, OutsideText, outsideText, WEB_SEARCH } from "#assistant/tools";
import { SERVER, Text } from "#kernel";
import { defineFeature, operation } from "#runtime";
import { isOpenRouter, profileOf } from "#workspace/models";

const INSTRUCTIONS =
  "Search the web for what the user asks about. Report what you find, briefly, with the address of each source. If you find nothing, say so: do not answer from memory.";

/** A call of its own, not a search inside a run's model call, so that it has a policy, a trace and a fence like any tool. */
const searchWeb = operation({
  ...ADDED_TOOL,
  name: WEB_SEARCH,
  summary: "Search the web. Gives a short report with its sources, which http_request can read in full.",
  origin: "web",
  input: z.object({ query: Text.max(2000).describe("What to find out, up to 2000 characters") }),
  output: OutsideText.extend({
    sources: z.array(z.object({ url: z.string(), title: z.string() })),
    cost_usd: z.number(),
  }),
  async run({ services, actor, credential, hangUp }, { query }) {
    const { text, sources, cost_usd } = await complete(services, {
      role: "utility",
      account: { context: WEB_SEARCH, member: actor.name, agent: credential.hostedAgent },
      messages: [{ role: "system", content: INSTRUCTIONS }, userMessage(query)],
      providerTools: [{ type: "openrouter:web_search" }],
      signal: hangUp(),
    });
    return { ...outsideText(text), sources, cost_usd };
  },
});

export const webSearch = defineFeature({
  addedTools: async ({ view }) => (isOpenRouter(await profileOf(view(SERVER), "utility")) ? [searchWeb] : []),
});
