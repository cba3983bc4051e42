import type { RunExtension } from "#assistant/runs";
import { defineFeature } from "#runtime";
import { BUILT_IN_PROMPTS, type BuiltInPrompt } from "./built-in.ts";
import { promptOperations } from "./operations.ts";
import { allPrompts } from "./store.ts";

export type { BuiltInPrompt };

/** `supplied` are the built-in prompts of later features. */
export function prompts(supplied: readonly BuiltInPrompt[]) {
  const builtIns = [...BUILT_IN_PROMPTS, ...supplied];
  const extension: RunExtension = {
    async instruct({ services, tools }) {
      const all = await allPrompts(services.db, builtIns);
      const fitting = all.filter(({ enabled, needsTool }) => enabled && (!needsTool || tools.has(needsTool)));
      return fitting.map(({ title, text }) => `# ${title}\n\n${text}`).join("\n\n");
    },
  };
  return defineFeature({ operations: promptOperations(builtIns), extension });
}
