import { Select } from "../ui/fields.tsx";
import { type Definition, type Spec, spanInWords } from "./definition.ts";

export interface SpecProps extends Definition {
  /** A field that is undefined goes. */
  change(fields: Spec): void;
}

interface ChoiceProps<Value> {
  label: string;
  hideLabel?: boolean;
  value: Value;
  options: readonly (readonly [Value, string])[];
  /** Names a value that is not on offer: a tool may have set it. */
  other?: string;
  onChange(value: Value): void;
}

/** A select whose values keep their type. */
export function Choice<Value>({ value, options, other = String(value), onChange, ...labelling }: ChoiceProps<Value>) {
  const offered = options.some(([each]) => each === value) ? options : [...options, [value, other] as const];
  const nameOf = (each: Value) => String(each ?? "");
  return (
    <Select
      {...labelling}
      value={nameOf(value)}
      options={offered.map(([each, text]) => [nameOf(each), text])}
      onChange={({ target }) => onChange(offered[target.selectedIndex]?.[0] as Value)}
    />
  );
}

/** `otherwise` says what no choice means. */
export const Period = ({ spec, change, otherwise }: SpecProps & { otherwise: string | number }) => (
  <Choice
    label="Period"
    value={spec.days ?? (typeof otherwise === "number" ? otherwise : undefined)}
    options={[
      ...(typeof otherwise === "string" ? [[undefined, otherwise] as const] : []),
      ...[1, 7, 14, 30, 90].map((days) => [days, spanInWords(days)] as const),
    ]}
    other={spanInWords(spec.days ?? 1)}
    onChange={(days) => change({ days })}
  />
);

export const Limit = ({ type, spec, change }: SpecProps) => (
  <Choice
    label={type === "list" ? "Rows" : "Bars"}
    value={spec.limit ?? (type === "list" ? 5 : 8)}
    options={[3, 5, 8, 12, 20].map((limit) => [limit, `Up to ${limit}`])}
    other={`Up to ${spec.limit}`}
    onChange={(limit) => change({ limit })}
  />
);
