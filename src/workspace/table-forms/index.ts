import { defineFeature } from "#runtime";
import { createTableForm, deleteTableForm, listTableForms, updateTableForm } from "./operations.ts";

export { showForm, submitForm } from "./submitting.ts";

export const tableForms = defineFeature({
  operations: [createTableForm, listTableForms, updateTableForm, deleteTableForm],
});
