import { useNavigate } from "@tanstack/react-router";
import { Plus, X } from "lucide-react";
import { useState } from "react";
import { write } from "../api/operations.ts";
import { Describe } from "../chats/ways-in.tsx";
import { ItemRow, ItemsPage, NewItem, useItems, VisibilityField, visibilityIn } from "../items/parts.ts";
import { Button } from "../ui/button.tsx";
import { Select, TextField } from "../ui/fields.tsx";
import type { Values } from "../ui/form.tsx";
import { List } from "../ui/list.tsx";
import { type Column, countOf, TYPE_OPTIONS } from "./columns.ts";
import { ImportButton } from "./import.tsx";
import { table as kind } from "./index.ts";

export default function TablesPage() {
  const items = useItems(kind, "GET /tables", {}, { rows: (page) => page.tables });
  const { collections } = items.filter;
  const navigate = useNavigate();
  const open = ({ id }: { id: string }) => navigate({ to: `/tables/${id}` });

  function create(values: Values) {
    const types = values.ticked<Column["type"]>("type");
    const columns = values.ticked("column").map((name, at) => ({ name, type: types[at] }));
    return write("POST /tables", {
      name: values.text("name"),
      columns,
      visibility: visibilityIn(values),
      collections,
    }).then(open);
  }

  return (
    <ItemsPage
      items={items}
      about="Keep rows that people edit as a spreadsheet and agents query. Start from nothing, or from a CSV or XLSX file."
      actions={
        <>
          <Describe noun="table" />
          <ImportButton collections={collections} onImported={open} />
          <NewItem kind={kind} action={create}>
            <TextField label="Name" name="name" maxLength={300} required autoFocus />
            <ColumnFields />
            <VisibilityField />
          </NewItem>
        </>
      }
    >
      {(tables) => (
        <List>
          {tables.map((table) => (
            <ItemRow
              key={table.id}
              item={table}
              to={`/tables/${table.id}`}
              detail={table.description || table.columns.map(({ name }) => name).join(", ")}
              facts={<span>{countOf(table.row_count, "row")}</span>}
            />
          ))}
        </List>
      )}
    </ItemsPage>
  );
}

function ColumnFields() {
  const [keys, setKeys] = useState([0]);
  return (
    <fieldset className="space-y-2">
      <legend className="mb-1.5 text-[13px] font-medium">Columns</legend>
      {keys.map((key, at) => (
        <div key={key} className="grid grid-cols-[1fr_9.5rem_auto] items-center gap-2">
          <TextField
            label={`Column ${at + 1}`}
            hideLabel
            name="column"
            placeholder="Column name"
            maxLength={100}
            required
            autoFocus={key > 0}
          />
          <Select label={`Type of column ${at + 1}`} hideLabel name="type" options={TYPE_OPTIONS} />
          <Button
            look="quiet"
            icon={X}
            label={`Remove column ${at + 1}`}
            isDisabled={keys.length === 1}
            onPress={() => setKeys(keys.toSpliced(at, 1))}
          />
        </div>
      ))}
      <Button icon={Plus} onPress={() => setKeys([...keys, Math.max(...keys) + 1])}>
        Another column
      </Button>
    </fieldset>
  );
}
