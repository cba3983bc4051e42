import { defineFeature } from "#runtime";
import { addEvalCases, deleteEvalCase, updateEvalCase } from "./cases.ts";
import { getEvalRun, runEval } from "./running.ts";
import { createEvalSuite, deleteEvalSuite, getEvalSuite, listEvals, updateEvalSuite } from "./suites.ts";

export { evalProcedure } from "./procedure.ts";

export const evals = defineFeature({
  operations: [
    listEvals,
    createEvalSuite,
    addEvalCases,
    runEval,
    getEvalRun,
    getEvalSuite,
    updateEvalSuite,
    deleteEvalSuite,
    updateEvalCase,
    deleteEvalCase,
  ],
});
