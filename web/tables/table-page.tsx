import { Download, FileSpreadsheet, FileText, Pencil } from "lucide-react";
import { useState } from "react";
import { API } from "../api/client.ts";
import { useRead, write } from "../api/operations.ts";
import { ItemActions } from "../items/parts.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { TextArea, TextField } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { Menu, Option } from "../ui/menu.tsx";
import { PageHeader } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import type { Table, View } from "./columns.ts";
import { Filters } from "./filters.tsx";
import { Forms } from "./forms.tsx";
import { Grid } from "./grid/grid.tsx";
import { table as kind } from "./index.ts";
import { useTimeZone } from "./time-zone.ts";

export default function TablePage({ id }: { id: string }) {
  const read = useRead("GET /tables/:id", { id }, { changedBy: ["table", "collection"] });
  const timeZone = useTimeZone();
  return (
    <>
      <PageHeader
        title={read.data?.name ?? "Table"}
        parent={kind}
        actions={read.data && <ItemActions kind={kind} item={read.data} />}
      />
      <Loaded query={read}>{(table) => timeZone && <Sheet key={table.id} table={table} timeZone={timeZone} />}</Loaded>
    </>
  );
}

function Sheet({ table, timeZone }: { table: Table; timeZone: string }) {
  const [wanted, setView] = useState<View>({ where: [], sort: [] });
  // Someone may rename or drop a column that the view names.
  const exists = ({ column }: { column: string }) => table.columns.some(({ name }) => name === column);
  const view = { where: wanted.where.filter(exists), sort: wanted.sort.filter(exists) };
  return (
    <>
      {table.description && (
        <p className="line-clamp-2 shrink-0 px-4 pt-3 text-[13px] text-muted md:px-6">{table.description}</p>
      )}
      <div className="flex shrink-0 flex-wrap items-center gap-2 border-b px-4 py-2.5 md:px-6">
        <Filters table={table} view={view} onChange={setView} />
        <span className="ml-auto flex gap-2">
          <Details table={table} />
          <Forms table={table} />
          <Export table={table} />
        </span>
      </div>
      <Grid table={table} view={view} timeZone={timeZone} onView={setView} />
    </>
  );
}

function Details({ table: { id, name, description } }: { table: Table }) {
  const save = ({ text }: Values) =>
    write("PATCH /tables/:id", { id, name: text("name"), description: text("description") });
  return (
    <Dialog title="Name and description" trigger={<Button icon={Pencil} label="Edit the name and description" />}>
      {(close) => (
        <Form submit="Save" onCancel={close} action={(values) => save(values).then(close)}>
          <TextField label="Name" name="name" defaultValue={name} maxLength={300} required autoFocus />
          <TextArea
            label="Description"
            name="description"
            hint="Agents read this too."
            defaultValue={description}
            maxLength={4000}
          />
        </Form>
      )}
    </Dialog>
  );
}

function Export({ table }: { table: Table }) {
  const download = (format: string) => () =>
    Object.assign(document.createElement("a"), {
      href: `${API}/tables/${table.id}/export?format=${format}`,
      download: "",
    }).click();
  return (
    <Menu trigger={<Button icon={Download}>Export</Button>}>
      <Option label="CSV" detail="Every row, as text" icon={FileText} onAction={download("csv")} />
      <Option label="XLSX" detail="Every row, for a spreadsheet" icon={FileSpreadsheet} onAction={download("xlsx")} />
    </Menu>
  );
}
