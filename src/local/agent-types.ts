import type { AGENT_TYPES } from "#bus/members";
import { invalid } from "#kernel";

export type ConnectableType = Exclude<keyof typeof AGENT_TYPES, "hosted">;

/** Typed from the server's table, whose code we may not load, so that the two cannot drift apart. */
export const SIGNS_IN: Pick<typeof AGENT_TYPES, ConnectableType> = {
  "claude-code": "key",
  "claude-desktop": "key",
  "claude-cloud": "oauth",
  codex: "key",
  gemini: "key",
  cursor: "key",
  grok: "key",
  muse: "key",
  duet: "oauth",
  dot: "oauth",
  fake: "key",
  inbox: "key",
};

const TYPES = Object.keys(SIGNS_IN) as ConnectableType[];

export function parseType(typed: string): ConnectableType {
  const type = TYPES.find((each) => each === typed.trim().toLowerCase());
  if (type) return type;
  throw invalid(`${JSON.stringify(typed)} is no type that can be connected. The types are ${TYPES.join(", ")}.`);
}

/** `codex`, `codex-api` and `codex2` are all Codex, and `claude` is Claude Code. `dotnet` is no dot. */
export function typeFromName(name: string): ConnectableType {
  const isLedBy = (word: string) => name.startsWith(word) && !/[a-z]/.test(name.charAt(word.length));
  return TYPES.find(isLedBy) ?? (isLedBy("claude") ? "claude-code" : "inbox");
}

/** Whether a name says only which vendor's agent it is. */
export const isVendorName = (name: string) => name === "claude" || Object.hasOwn(SIGNS_IN, name);
