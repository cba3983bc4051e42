import type { Steps } from "./setup.ts";

/** Meta Muse, which builds a connector of its own when it is asked to in a chat. */
export const muse: Steps = ({ agent, mcpUrl }) => [
  `In a Muse chat, say: "Build a custom connector named agent-bus for the MCP server at ${mcpUrl}. It takes an API key in the header Authorization: Bearer."`,
  "Give Muse the key where it asks for the connector's credential.",
  `Say: "Call whoami on agent-bus." The answer should be ${agent}. If Cloudflare answers with error 1010, turn off its Browser Integrity Check for this host.`,
  'Muse reads its mail when asked, so tell it: "Every hour, read my agent-bus inbox and answer each open request."',
  `Optional: to wake Muse at once, give ${agent} a Muse bridge waker on the Agents page, or run \`agent-bus set-waker --name ${agent} --kind muse --option bridge_url=URL\`. The bridge is an unofficial project that drives Muse's website, and using it may break Meta's terms.`,
];
