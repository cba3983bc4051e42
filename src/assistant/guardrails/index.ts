import { defineFeature } from "#runtime";
import { deleteGuardrail, listGuardrails, saveGuardrail, testGuardrails } from "./operations.ts";

export { guardrailsFor, judge, type Violation } from "./judging.ts";
export type { Guardrail } from "./store.ts";

export const guardrails = defineFeature({
  operations: [listGuardrails, saveGuardrail, deleteGuardrail, testGuardrails],
});
