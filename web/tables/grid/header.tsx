// biome-ignore-all lint/a11y/useSemanticElements: a table's rows cannot be placed by a virtual scroll
// biome-ignore-all lint/a11y/useFocusableInteractive: each header holds a button, which takes the focus
import { ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { Button as AriaButton } from "react-aria-components";
import { write } from "../../api/operations.ts";
import { Button } from "../../ui/button.tsx";
import { Dialog, DialogWindow } from "../../ui/dialog.tsx";
import { Select, TextField } from "../../ui/fields.tsx";
import { Form, type Values } from "../../ui/form.tsx";
import { Menu, Option } from "../../ui/menu.tsx";
import { toastError } from "../../ui/toast.tsx";
import { type Column, countOf, type Table, TYPE_OPTIONS, TYPES, type View } from "../columns.ts";
import { widthOf } from "./use-grid.ts";
import { GUTTER } from "./viewport.ts";

interface HeaderProps {
  table: Table;
  view: View;
  onView(view: View): void;
}

export const Header = (props: HeaderProps) => (
  <div role="row" aria-rowindex={1} className="sticky top-0 z-20 flex h-8 border-b bg-raised">
    <div role="columnheader" style={{ width: GUTTER }} className="sticky left-0 z-10 border-r bg-raised">
      <span className="sr-only">Row</span>
    </div>
    {props.table.columns.map((column, at) => (
      <ColumnHeader key={column.name} {...props} column={column} position={at + 1} />
    ))}
    <div role="columnheader" className="flex items-center px-1 *:min-h-7!">
      <AddColumn id={props.table.id} />
    </div>
  </div>
);

function ColumnHeader({ table, view, onView, column, position }: HeaderProps & { column: Column; position: number }) {
  const [dialog, setDialog] = useState<"rename" | "drop">();
  const { name, type } = column;
  const { icon: Icon } = TYPES[type];
  const target = { id: table.id, column: name };
  const direction = view.sort.find((each) => each.column === name)?.direction;
  const sort = (wanted: "asc" | "desc") => () => onView({ ...view, sort: [{ column: name, direction: wanted }] });
  const move = (by: number) => () =>
    write("PATCH /tables/:id/columns", { ...target, position: position + by }).catch(toastError);
  const rename = ({ text }: Values) => write("PATCH /tables/:id/columns", { ...target, name: text("name") });
  const trigger = (
    <AriaButton className="flex size-full items-center gap-1.5 px-2.5 font-medium -outline-offset-2! hover:bg-wash">
      <Icon className="size-3.5! text-muted" />
      <span className="truncate">{name}</span>
      {direction &&
        (direction === "asc" ? <ArrowUp className="ml-auto size-3.5!" /> : <ArrowDown className="ml-auto size-3.5!" />)}
    </AriaButton>
  );
  return (
    <div
      role="columnheader"
      aria-sort={direction && (direction === "asc" ? "ascending" : "descending")}
      style={{ width: widthOf(column) }}
      className="border-r"
    >
      <Menu trigger={trigger}>
        <Option label="Sort ascending" icon={ArrowUp} onAction={sort("asc")} />
        <Option label="Sort descending" icon={ArrowDown} onAction={sort("desc")} />
        <Option label="Rename" icon={Pencil} onAction={() => setDialog("rename")} />
        <Option label="Move left" icon={ArrowLeft} isDisabled={position === 1} onAction={move(-1)} />
        <Option
          label="Move right"
          icon={ArrowRight}
          isDisabled={position === table.columns.length}
          onAction={move(1)}
        />
        <Option
          label="Drop column"
          icon={Trash2}
          isDisabled={table.columns.length === 1}
          onAction={() => setDialog("drop")}
        />
      </Menu>
      {dialog && (
        <DialogWindow
          title={dialog === "rename" ? `Rename ${name}` : `Drop ${name}?`}
          onClose={() => setDialog(undefined)}
        >
          {(close) =>
            dialog === "rename" ? (
              <Form submit="Rename" onCancel={close} action={(values) => rename(values).then(close)}>
                <TextField label="Name" name="name" defaultValue={name} maxLength={100} required autoFocus />
              </Form>
            ) : (
              <Form
                submit="Drop"
                look="danger"
                onCancel={close}
                action={() => write("DELETE /tables/:id/columns", target)}
              >
                <p className="text-muted">Its cells in {countOf(table.row_count, "row")} are removed for good.</p>
              </Form>
            )
          }
        </DialogWindow>
      )}
    </div>
  );
}

function AddColumn({ id }: { id: string }) {
  const add = ({ text }: Values) =>
    write("POST /tables/:id/columns", { id, name: text("name"), type: text("type") as Column["type"] });
  return (
    <Dialog title="New column" trigger={<Button look="quiet" icon={Plus} label="New column" />}>
      {(close) => (
        <Form submit="Add" onCancel={close} action={(values) => add(values).then(close)}>
          <TextField label="Name" name="name" maxLength={100} required autoFocus />
          <Select label="Type" name="type" options={TYPE_OPTIONS} />
        </Form>
      )}
    </Dialog>
  );
}
