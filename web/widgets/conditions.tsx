import { Plus, X } from "lucide-react";
import { Button } from "../ui/button.tsx";
import { TextField } from "../ui/fields.tsx";
import { Choice, type SpecProps } from "./choice.tsx";
import type { Spec } from "./definition.ts";

type Condition = NonNullable<Spec["where"]>[number];

const MAX_CONDITIONS = 20;
const TESTS: [Condition["op"], string][] = [
  ["eq", "is"],
  ["ne", "is not"],
  ["contains", "contains"],
  ["starts_with", "starts with"],
  ["gt", "is over"],
  ["gte", "is at least"],
  ["lt", "is under"],
  ["lte", "is at most"],
  ["is_empty", "is empty"],
  ["is_not_empty", "is not empty"],
];

export function Conditions({ spec: { where = [] }, change, names }: SpecProps & { names: string[] }) {
  const set = (next: Condition[]) => change({ where: next.length > 0 ? next : undefined });
  return (
    <div className="col-span-full space-y-2">
      {where.map((condition, index) => {
        const { column, op, value, values } = condition;
        const edit = (fields: Partial<Condition>) => set(where.with(index, { ...condition, ...fields }));
        const number = index + 1;
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: a condition is known only by its place
          <div key={index} className="grid grid-cols-[1fr_1fr_1fr_auto] items-center gap-1.5">
            <Choice
              label={`Column of condition ${number}`}
              hideLabel
              value={column}
              options={names.map((name) => [name, name])}
              onChange={(chosen) => edit({ column: chosen })}
            />
            <Choice
              label={`Test of condition ${number}`}
              hideLabel
              value={op}
              options={TESTS}
              other="is one of"
              onChange={(chosen) => edit({ op: chosen, values: undefined })}
            />
            <div className={op.endsWith("_empty") ? "invisible" : ""}>
              <TextField
                label={`Value of condition ${number}`}
                hideLabel
                readOnly={op === "in"}
                value={String(values?.join(", ") ?? value ?? "")}
                onChange={({ target }) => edit({ value: target.value })}
              />
            </div>
            <Button
              look="quiet"
              icon={X}
              label={`Remove condition ${number}`}
              onPress={() => set(where.toSpliced(index, 1))}
            />
          </div>
        );
      })}
      <Button
        icon={Plus}
        isDisabled={where.length >= MAX_CONDITIONS}
        onPress={() => set([...where, { column: names[0] ?? "", op: "eq", value: "" }])}
      >
        Add a condition
      </Button>
    </div>
  );
}
