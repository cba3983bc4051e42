import { defineFeature } from "#runtime";
import { memory } from "./kind.ts";
import { forget, getMemory, listMemories, remember, updateMemory } from "./operations.ts";

export { memory };

export const memories = defineFeature({
  kinds: [memory],
  operations: [remember, listMemories, getMemory, updateMemory, forget],
});
