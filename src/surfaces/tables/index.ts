export { tableExport } from "./export.ts";
export { mountForms } from "./forms.ts";
