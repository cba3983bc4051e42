import { Plus, X } from "lucide-react";
import { Button } from "../ui/button.tsx";
import { Select, TextField } from "../ui/fields.tsx";
import { type Assertion, asksAgent, type Target } from "./words.tsx";

type Field = Exclude<keyof Assertion, "type">;

const FIELDS: Record<Field, string> = {
  text: "Text",
  pattern: "Pattern",
  doc: "File",
  k: "First",
  tool: "Tool",
  arg_contains: "Arguments contain",
  arg_regex: "Arguments match",
  min: "At least",
  max: "At most",
  equals: "Exactly",
};
const NUMBERS: Field[] = ["k", "min", "max", "equals"];

const TYPES: Record<Assertion["type"], { label: string; fields: Field[] }> = {
  contains: { label: "Contains", fields: ["text"] },
  not_contains: { label: "Does not contain", fields: ["text"] },
  regex: { label: "Matches", fields: ["pattern"] },
  retrieves: { label: "Retrieves", fields: ["doc"] },
  recall_at_k: { label: "Ranks high", fields: ["doc", "k"] },
  calls_tool: { label: "Calls", fields: ["tool"] },
  not_calls_tool: { label: "Does not call", fields: ["tool"] },
  calls_tool_with: { label: "Calls with", fields: ["tool", "arg_contains", "arg_regex"] },
  tool_call_count: { label: "Number of calls", fields: ["tool", "min", "max", "equals"] },
};

const typesFor = (target: Target) =>
  Object.entries(TYPES)
    .filter(([, { fields }]) =>
      fields.includes("doc") ? target === "rag" : !fields.includes("tool") || asksAgent(target),
    )
    .map(([type, { label }]) => [type, label] as const);

export function assertionInWords(assertion: Assertion) {
  const { label, fields } = TYPES[assertion.type];
  const given = fields.filter((field) => assertion[field] !== undefined);
  const values = given.map(
    (field) => `${NUMBERS.includes(field) ? `${FIELDS[field].toLowerCase()} ` : ""}${assertion[field]}`,
  );
  return `${label} ${values.join(", ")}`;
}

interface AssertionFieldsProps {
  target: Target;
  assertions: Assertion[];
  onChange(assertions: Assertion[]): void;
}

export function AssertionFields({ target, assertions, onChange }: AssertionFieldsProps) {
  const add = () => onChange([...assertions, { type: target === "rag" ? "retrieves" : "contains" }]);
  return (
    <fieldset className="space-y-2">
      <legend className="text-[13px] font-medium">Assertions</legend>
      {assertions.map((assertion, index) => {
        const replace = (...next: Assertion[]) => onChange(assertions.toSpliced(index, 1, ...next));
        const change = (field: Field, value: string) =>
          replace({
            ...assertion,
            [field]: value === "" ? undefined : NUMBERS.includes(field) ? Number(value) : value,
          });
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: every field is controlled, so a row keeps no state
          <div key={index} className="flex items-start gap-2">
            <div className="flex min-w-0 flex-1 flex-wrap gap-2 *:grow *:basis-28 *:first:grow-0 *:first:basis-44">
              <Select
                label={`Assertion ${index + 1}`}
                hideLabel
                options={typesFor(target)}
                value={assertion.type}
                onChange={(event) => replace({ type: event.target.value as Assertion["type"] })}
              />
              {TYPES[assertion.type].fields.map((field) => (
                <TextField
                  key={field}
                  label={`${FIELDS[field]} ${index + 1}`}
                  hideLabel
                  placeholder={FIELDS[field]}
                  title={FIELDS[field]}
                  type={NUMBERS.includes(field) ? "number" : "text"}
                  value={assertion[field] ?? ""}
                  onChange={(event) => change(field, event.target.value)}
                />
              ))}
            </div>
            <Button look="quiet" icon={X} label={`Remove assertion ${index + 1}`} onPress={() => replace()} />
          </div>
        );
      })}
      <Button icon={Plus} onPress={add}>
        Add an assertion
      </Button>
    </fieldset>
  );
}
