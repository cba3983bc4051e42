import { defineFeature } from "#runtime";
import { importTable, previewTableImport } from "./operations.ts";
import { dropAbandoned } from "./staging.ts";

export { ExportFormat, exportTable } from "./export/exporting.ts";

export const tableFiles = defineFeature({ operations: [importTable, previewTableImport], jobs: [dropAbandoned] });
