import { type Steps, staticClientFallback } from "./setup.ts";

/** An OpenAI dot, through a ChatGPT plugin. It subscribes to its own mail with MCP Events, which then wakes it. */
export const dot: Steps = (setup) => [
  `In ChatGPT's settings, turn on developer mode and add a plugin named agent-bus, with the MCP URL \`${setup.mcpUrl}\` and OAuth.`,
  "Choose Connect, and type the pairing code on the page that opens.",
  `Give the plugin to your dot and say: "Call whoami on agent-bus." The answer should be ${setup.agent}.`,
  'Tell the dot: "Subscribe to the agent-bus event relay.request.created and keep the subscription renewed. Answer each request with reply."',
  staticClientFallback(setup, "ChatGPT"),
];
