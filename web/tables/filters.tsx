import { ListFilter, X } from "lucide-react";
import { useState } from "react";
import { call } from "../api/client.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Select, TextField } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { type Column, isNumeric, type Table, type View } from "./columns.ts";

type Condition = View["where"][number];
type Op = NonNullable<Condition["op"]>;

const WORDS: Partial<Record<Op, string>> = {
  contains: "contains",
  starts_with: "starts with",
  eq: "is",
  ne: "is not",
  gt: "is more than",
  gte: "is at least",
  lt: "is less than",
  lte: "is at most",
  is_empty: "is empty",
  is_not_empty: "is not empty",
};
const FOR_DATES: typeof WORDS = { gt: "is after", gte: "is on or after", lt: "is before", lte: "is on or before" };

const isDated = (column?: Column) => column?.type === "date" || column?.type === "datetime";
const inWords = (op: Op, column?: Column) => (isDated(column) && FOR_DATES[op]) || WORDS[op] || op;

function opsFor(column: Column): [Op, ...Op[]] {
  const always = ["is_empty", "is_not_empty"] as const;
  if (isNumeric(column) || isDated(column)) return ["eq", "ne", "gt", "gte", "lt", "lte", ...always];
  if (column.type === "boolean") return ["eq", "ne", ...always];
  return column.type === "json" ? ["contains", ...always] : ["contains", "starts_with", "eq", "ne", ...always];
}

interface FiltersProps {
  table: Table;
  view: View;
  onChange(view: View): void;
}

export function Filters({ table, view, onChange }: FiltersProps) {
  const { where, sort } = view;
  const describe = ({ column, op = "eq", value = "" }: Condition) =>
    `${column} ${inWords(
      op,
      table.columns.find(({ name }) => name === column),
    )} ${value}`.trim();

  async function add(condition: Condition) {
    const wanted = [...where.filter((each) => describe(each) !== describe(condition)), condition];
    // Tried first, so that a value of the wrong type is explained in the dialog.
    await call("GET /tables/:id/rows", { id: table.id, where: wanted, limit: 1 });
    onChange({ sort, where: wanted });
  }

  return (
    <>
      <Dialog title="Filter rows" trigger={<Button icon={ListFilter}>Filter</Button>}>
        {(close) => (
          <ConditionForm columns={table.columns} onCancel={close} action={(condition) => add(condition).then(close)} />
        )}
      </Dialog>
      {where.map((condition, at) => (
        <Chip
          key={describe(condition)}
          text={describe(condition)}
          onRemove={() => onChange({ sort, where: where.toSpliced(at, 1) })}
        />
      ))}
      {sort.map(({ column, direction }) => (
        <Chip
          key={column}
          text={`Sorted by ${column}${direction === "desc" ? ", descending" : ""}`}
          onRemove={() => onChange({ where, sort: [] })}
        />
      ))}
    </>
  );
}

const Chip = ({ text, onRemove }: { text: string; onRemove(): void }) => (
  <span className="flex max-w-full items-center rounded-lg bg-wash pl-2.5 text-[13px] max-md:order-last">
    <span className="truncate">{text}</span>
    <Button look="quiet" icon={X} label={`Remove: ${text}`} onPress={onRemove} />
  </span>
);

type ConditionProps = { columns: Column[]; action(condition: Condition): Promise<unknown>; onCancel(): void };

function ConditionForm({ columns, action, onCancel }: ConditionProps) {
  const [chosen, setChosen] = useState<{ name?: string; op?: Op }>({});
  const column = columns.find(({ name }) => name === chosen.name) ?? (columns[0] as Column);
  const ops = opsFor(column);
  const op = chosen.op ?? ops[0];
  const submit = ({ text }: Values) => action({ column: column.name, op, value: text("value") || undefined });
  const inputType = column.type === "date" ? "date" : column.type === "datetime" ? "datetime-local" : "text";
  return (
    <Form submit="Apply" action={submit} onCancel={onCancel}>
      <div className="grid gap-3 sm:grid-cols-3">
        <Select
          label="Column"
          options={columns.map(({ name }) => name)}
          value={column.name}
          onChange={({ target }) => setChosen({ name: target.value })}
          autoFocus
        />
        <Select
          label="Condition"
          options={ops.map((each) => [each, inWords(each, column)] as const)}
          value={op}
          onChange={({ target }) => setChosen({ ...chosen, op: target.value as Op })}
        />
        {op.startsWith("is_") ? null : column.type === "boolean" ? (
          <Select label="Value" name="value" options={["yes", "no"]} />
        ) : (
          <TextField label="Value" name="value" type={inputType} maxLength={200} required />
        )}
      </div>
    </Form>
  );
}
