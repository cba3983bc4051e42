import { defineFeature } from "#runtime";
import { deletePrompt, listPrompts, savePrompt } from "./operations.ts";

export { ARTIFACT_BLOCKS } from "./built-in.ts";
export { alwaysOnText } from "./store.ts";

export const prompts = defineFeature({ operations: [listPrompts, savePrompt, deletePrompt] });
