import { Table2 } from "lucide-react";
import { type ItemKind, page, type Telling } from "../feature.ts";
import { itemFeature } from "../items/kind.ts";

export const table: ItemKind = {
  name: "table",
  noun: "table",
  label: "Tables",
  to: "/tables",
  icon: Table2,
  keywords: ["spreadsheets", "import", "csv", "excel", "xlsx", "forms"],
};

const aboutForm =
  (says: string): Telling =>
  ({ data }) => ({ says, to: `/tables/${data?.table_id}` });

export const tables = itemFeature(table, {
  pages: [page("/tables", () => import("./tables-page.tsx")), page("/tables/$id", () => import("./table-page.tsx"))],
  activity: {
    "form.created": aboutForm("opened a public form"),
    "form.updated": aboutForm("changed a public form"),
    "form.deleted": aboutForm("deleted a public form"),
    "form.submitted": aboutForm("took an answer to a public form"),
  },
});
