import type { Db, Flag } from "#storage";
import type { BuiltInPrompt } from "./built-in.ts";

export interface PromptRow {
  name: string;
  title: string;
  /** Null for a built-in prompt that was only switched on or off. */
  text: string | null;
  is_enabled: Flag;
  updated_by: string;
  updated_at: number;
}

declare module "#storage" {
  interface Tables {
    prompts: PromptRow;
  }
}

/** The built-in ones first, as an administrator has left them, and then the rest by name. */
export async function allPrompts(db: Db, builtIns: readonly BuiltInPrompt[]) {
  const rows = await db.selectFrom("prompts").selectAll().orderBy("name").execute();
  return [...new Set([...builtIns, ...rows].map(({ name }) => name))].map((name) => {
    const builtIn = builtIns.find((prompt) => prompt.name === name);
    const row = rows.find((prompt) => prompt.name === name);
    return {
      name,
      title: row?.title ?? builtIn?.title ?? name,
      text: row?.text ?? builtIn?.text ?? "",
      enabled: row?.is_enabled !== 0,
      built_in: builtIn !== undefined,
      edited: typeof row?.text === "string",
      needsTool: builtIn?.needsTool,
    };
  });
}
