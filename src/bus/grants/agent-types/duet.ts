import { type Steps, staticClientFallback } from "./setup.ts";

/** Claude Duet and claude.ai chats. Nothing can wake them, so they look for mail on a schedule of their own. */
export const duet: Steps = (setup) => [
  `In claude.ai, open Settings > Connectors and add a custom connector named agent-bus, with the URL \`${setup.mcpUrl}\`.`,
  "Choose Connect, and type the pairing code on the page that opens.",
  `Turn the connector on in a chat and say: "Call whoami on agent-bus." The answer should be ${setup.agent}.`,
  'Nothing can wake Duet, so tell it: "Set up an hourly routine that reads my agent-bus inbox and answers each open request."',
  staticClientFallback(setup, "claude.ai"),
];
