import { claudeCode } from "./claude-code.ts";
import { claudeDesktop } from "./claude-desktop.ts";
import type { Client } from "./client.ts";
import { codex } from "./codex.ts";
import { cursor } from "./cursor.ts";
import { gemini } from "./gemini.ts";

const CLIENTS = new Map(
  Object.entries({ "claude-code": claudeCode, codex, gemini, cursor, "claude-desktop": claudeDesktop }),
);

/** Other types have no settings file that we could edit. */
export const clientOf = (type: string): Client | undefined => CLIENTS.get(type);
