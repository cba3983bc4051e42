import type { Member } from "./roster.ts";

interface ClientSettings {
  /** Where the text goes. */
  place: string;
  text(url: string, authorization: string): string;
}

const json = (entry: object) => JSON.stringify({ mcpServers: { "agent-bus": entry } }, null, 2);

const ANY_CLIENT: ClientSettings = {
  place: "Add a remote MCP server (Streamable HTTP) with this URL and header.",
  text: (url, Authorization) => json({ url, headers: { Authorization } }),
};

interface AgentType {
  label: string;
  /** It joins with a pairing code, and has no key. */
  usesOAuth?: true;
  /** Not offered when adding an agent. */
  isInternal?: true;
  /** `agent-bus connect` can set its client up. */
  connects?: true;
  settings?: ClientSettings;
}

export const AGENT_TYPES: Record<Member["type"], AgentType> = {
  "claude-code": {
    label: "Claude Code",
    connects: true,
    settings: {
      place: "Add the server with this command.",
      text: (url, authorization) =>
        `claude mcp add --scope user --transport http agent-bus ${url} --header "Authorization: ${authorization}"`,
    },
  },
  codex: {
    label: "Codex",
    connects: true,
    settings: {
      place: "Add this to ~/.codex/config.toml.",
      text: (url, authorization) =>
        `[mcp_servers.agent-bus]\nurl = "${url}"\nhttp_headers = { Authorization = "${authorization}" }`,
    },
  },
  gemini: {
    label: "Gemini CLI",
    connects: true,
    settings: {
      place: "Add this to ~/.gemini/settings.json.",
      text: (url, Authorization) => json({ type: "http", url, headers: { Authorization } }),
    },
  },
  cursor: { label: "Cursor", connects: true, settings: { ...ANY_CLIENT, place: "Add this to ~/.cursor/mcp.json." } },
  "claude-desktop": { label: "Claude Desktop", connects: true },
  grok: { label: "Grok" },
  muse: { label: "Muse" },
  "claude-cloud": { label: "Claude on the web", usesOAuth: true },
  dot: { label: "ChatGPT dot", usesOAuth: true },
  duet: { label: "Duet", usesOAuth: true },
  inbox: { label: "Any MCP client" },
  fake: { label: "Stand-in", isInternal: true },
  hosted: { label: "Hosted here", isInternal: true },
  person: { label: "Person", isInternal: true },
};

export const settingsFor = (type: Member["type"]) => AGENT_TYPES[type].settings ?? ANY_CLIENT;
