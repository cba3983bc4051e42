import { ChevronDown } from "lucide-react";
import { type ComponentProps, type ReactNode, useId } from "react";

interface Labelling {
  label: string;
  hint?: ReactNode;
  /** Where the surroundings already say what it is. A screen reader still hears the label. */
  hideLabel?: boolean;
}

type Control = (ids: { id: string; "aria-describedby"?: string }) => ReactNode;

function Labelled({ label, hint, hideLabel, children }: Labelling & { children: Control }) {
  const id = useId();
  return (
    <div className="relative min-w-0">
      <label htmlFor={id} className={hideLabel ? "sr-only" : "mb-1.5 block text-[13px] font-medium"}>
        {label}
      </label>
      {children({ id, "aria-describedby": hint ? `${id}-hint` : undefined })}
      {hint && (
        <p id={`${id}-hint`} className="mt-1.5 text-xs text-muted">
          {hint}
        </p>
      )}
    </div>
  );
}

export const TextField = ({ label, hint, hideLabel, ...props }: Labelling & ComponentProps<"input">) => (
  <Labelled {...{ label, hint, hideLabel }}>
    {(ids) => <input autoComplete="off" {...ids} {...props} className="field" />}
  </Labelled>
);

/** For the name of a new member or room. */
export const NameField = (props: Partial<Labelling> & ComponentProps<"input">) => (
  <TextField
    label="Name"
    name="name"
    hint="A letter, then letters, digits, - and _."
    required
    autoFocus
    autoCapitalize="none"
    spellCheck={false}
    {...props}
  />
);

export const TextArea = ({ label, hint, hideLabel, ...props }: Labelling & ComponentProps<"textarea">) => (
  <Labelled {...{ label, hint, hideLabel }}>
    {(ids) => <textarea {...ids} {...props} className="field block field-sizing-content max-h-80 min-h-20" />}
  </Labelled>
);

interface SelectProps extends Labelling, ComponentProps<"select"> {
  /** Values, or pairs of a value and its label. */
  options: readonly (string | readonly [string, string])[];
}

export const Select = ({ label, hint, hideLabel, options, ...props }: SelectProps) => (
  <Labelled {...{ label, hint, hideLabel }}>
    {(ids) => (
      <div className="relative">
        <select {...ids} {...props} className="field appearance-none truncate pr-8">
          {options
            .map((option) => (typeof option === "string" ? [option, option] : option))
            .map(([value, text]) => (
              <option key={value} value={value}>
                {text}
              </option>
            ))}
        </select>
        <ChevronDown className="pointer-events-none absolute top-1/2 right-2.5 -translate-y-1/2 text-muted" />
      </div>
    )}
  </Labelled>
);

export const Checkbox = ({ children, ...props }: ComponentProps<"input">) => (
  <label className="flex min-h-7 cursor-pointer items-center gap-2">
    <input type="checkbox" {...props} className="size-4 shrink-0 accent-action" />
    {children}
  </label>
);

interface CheckboxesProps {
  label: string;
  name: string;
  options: readonly string[];
  ticked: readonly string[];
}

export const Checkboxes = ({ label, name, options, ticked }: CheckboxesProps) =>
  options.length > 0 && (
    <fieldset>
      <legend className="mb-1 text-[13px] font-medium">{label}</legend>
      <div className="flex flex-wrap gap-x-5">
        {options.map((option) => (
          <Checkbox key={option} name={name} value={option} defaultChecked={ticked.includes(option)}>
            {option}
          </Checkbox>
        ))}
      </div>
    </fieldset>
  );
