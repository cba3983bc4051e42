import type { Db, Flag } from "#storage";
import { BUILT_IN_PROMPTS } from "./built-in.ts";

interface PromptRow {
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
export async function allPrompts(db: Db) {
  const rows = await db.selectFrom("prompts").selectAll().orderBy("name").execute();
  return [...new Set([...BUILT_IN_PROMPTS, ...rows].map(({ name }) => name))].map((name) => {
    const builtIn = BUILT_IN_PROMPTS.find((prompt) => prompt.name === name);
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

/** What a run with these tools is given. */
export async function alwaysOnText(db: Db, tools: ReadonlyMap<string, unknown>): Promise<string> {
  const fitting = (await allPrompts(db)).filter(
    ({ enabled, needsTool }) => enabled && (!needsTool || tools.has(needsTool)),
  );
  return fitting.map(({ title, text }) => `# ${title}\n\n${text}`).join("\n\n");
}
