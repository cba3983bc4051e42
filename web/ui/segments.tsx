import type { LucideIcon } from "lucide-react";
import { Radio, RadioGroup } from "react-aria-components";

interface SegmentsProps<Id extends string> {
  label: string;
  options: readonly { id: Id; label: string; icon: LucideIcon }[];
  value: Id;
  onChange(id: Id): void;
}

/** One of a few ways to look at a page. On a phone it takes the whole width, and drops its icons. */
export const Segments = <Id extends string>({ label, options, value, onChange }: SegmentsProps<Id>) => (
  <RadioGroup
    aria-label={label}
    orientation="horizontal"
    value={value}
    onChange={(id) => onChange(id as Id)}
    className="flex shrink-0 rounded-lg bg-wash p-0.5 max-md:w-full md:w-fit"
  >
    {options.map(({ id, label: text, icon: Icon }) => (
      <Radio
        key={id}
        value={id}
        className="relative flex h-8 flex-auto cursor-pointer items-center justify-center gap-1.5 rounded-md px-2.5 text-[13px] font-medium whitespace-nowrap text-muted outline-link hover:text-ink data-focus-visible:outline-2 data-selected:bg-chosen data-selected:text-ink data-selected:shadow-card data-selected:inset-ring data-selected:inset-ring-edge/60"
      >
        <Icon className="max-md:hidden" />
        {text}
      </Radio>
    ))}
  </RadioGroup>
);
