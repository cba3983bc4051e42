import type { ComponentProps } from "react";
import { TextArea } from "../../ui/fields.tsx";

type CodeFieldProps = Omit<ComponentProps<typeof TextArea>, "onChange"> & { onChange(text: string): void };

/** It grows to hold all its text, so that no line of what is saved is out of sight. */
export const CodeField = ({ onChange, ...props }: CodeFieldProps) => (
  <div className="[&_textarea]:max-h-none [&_textarea]:font-mono [&_textarea]:[font-variant-ligatures:none] [&_textarea]:[tab-size:2] md:[&_textarea]:text-[12.5px]">
    <TextArea {...props} onChange={({ target }) => onChange(target.value)} spellCheck={false} autoCapitalize="none" />
  </div>
);
