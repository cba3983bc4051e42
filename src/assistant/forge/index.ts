import { defineFeature, prunes } from "#runtime";
import { operationFor, tryFunction } from "./calling.ts";
import { draftFunction, getFunctionDraft } from "./drafting.ts";
import { deleteFunction, getFunction, listFunctions, restoreFunction, saveFunction } from "./operations.ts";
import { currentFunctions } from "./store.ts";

export { functionDrafting } from "./drafting.ts";
export { currentFunctions } from "./store.ts";

export const forge = defineFeature({
  operations: [
    saveFunction,
    listFunctions,
    getFunction,
    restoreFunction,
    deleteFunction,
    tryFunction,
    draftFunction,
    getFunctionDraft,
  ],
  addedTools: async ({ db }) => (await currentFunctions(db)).map(operationFor),
  reactions: [prunes("function_drafts", ["id"], (row, { cutoff }) => row("created_at", "<", cutoff))],
});
