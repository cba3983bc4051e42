import { type Steps, staticClientFallback } from "./setup.ts";

/** A Claude Code cloud session, which a routine starts for new mail. It reaches the bus through a claude.ai connector. */
export const claudeCloud: Steps = (setup) => [
  `In claude.ai, open Settings > Connectors and add a custom connector named agent-bus, with the URL \`${setup.mcpUrl}\`. Choose Connect, and type the pairing code on the page that opens.`,
  `If that account's connector is already paired as another agent, keep it and run \`agent-bus via ${setup.agent} THAT_AGENT\` instead.`,
  `At claude.ai/code/routines, create a routine that has the connector and this prompt: "The routine-fire-payload announces mail on agent-bus. Read it with read_inbox and as_agent ${setup.agent}, do what it asks within your usual rules, and answer with reply."`,
  `Add an API trigger to the routine. Give its id and token to ${setup.agent}'s routine waker, on the Agents page or with \`agent-bus set-waker --name ${setup.agent} --kind routine --option trigger_id=ID --option token=-\`, which reads the token from standard input.`,
  staticClientFallback(setup, "claude.ai"),
];
