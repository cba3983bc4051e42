import type { Connection } from "../connections.ts";

/** What the clients send to a hook on standard input, as far as we read it. */
export interface HookInput {
  hook_event_name?: string;
  source?: string;
  session_id?: string;
  cwd?: string;
  stop_hook_active?: boolean;
  tool_input?: { file_path?: unknown; notebook_path?: unknown; path?: unknown; command?: unknown };
  // Cursor's names.
  conversation_id?: string;
  workspace_roots?: string[];
  loop_count?: number;
  status?: string;
  cursor_version?: string;
}

/** Trimming drops the byte order marks that Cursor sends on Windows. */
export const parseHookInput = (text: string): HookInput => JSON.parse(text.trim());

export const isFromCursor = (input: HookInput) => input.cursor_version !== undefined;

/** Cursor also runs the hooks in Claude Code's settings, which are another agent's. */
export const isBorrowed = ({ type }: Connection, input: HookInput) => isFromCursor(input) && type !== "cursor";

/** Cursor runs a user's hooks in its own folder, and writes a Windows path as `/c:/...`. */
export const workspaceOf = (input: HookInput) => input.workspace_roots?.[0]?.replace(/^\/(?=[a-z]:)/i, "");
