import { useMutation } from "@tanstack/react-query";
import type { PropsWithChildren, ReactNode } from "react";
import { Button, type Look } from "./button.tsx";
import { Notice } from "./notice.tsx";

export interface Values {
  text(name: string): string;
  /** The values of the ticked boxes of that name. */
  ticked<Value extends string>(name: string): Value[];
}

interface FormProps {
  action(values: Values): Promise<unknown>;
  submit: string;
  look?: Look;
  onCancel?(): void;
  /** Further buttons. */
  beside?: ReactNode;
}

/** Waits for its action. A failure shows in place, and leaves every field as it was. */
export function Form({ action, submit, look = "primary", onCancel, beside, children }: PropsWithChildren<FormProps>) {
  const { mutate, isPending, error } = useMutation({
    mutationFn: (data: FormData) =>
      action({
        text: (name) => String(data.get(name) ?? ""),
        ticked: <Value,>(name: string) => data.getAll(name) as Value[],
      }),
  });
  return (
    <form
      className="space-y-4"
      onSubmit={(event) => {
        event.preventDefault();
        // A dialog's form is elsewhere in the document, but React would pass its event to a form around the trigger.
        event.stopPropagation();
        if (!isPending) mutate(new FormData(event.currentTarget));
      }}
    >
      {children}
      {error && <Notice tone="bad">{error.message}</Notice>}
      <div className="flex flex-wrap gap-2">
        <Button type="submit" look={look} isPending={isPending}>
          {submit}
        </Button>
        {onCancel && <Button onPress={onCancel}>Cancel</Button>}
        {beside}
      </div>
    </form>
  );
}
