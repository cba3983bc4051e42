import { type ComponentProps, type ReactNode, useState } from "react";
import { Button } from "../ui/button.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { Notice } from "../ui/notice.tsx";
import type { Item } from "./kind.ts";

type Versioned = Pick<Item, "version" | "updated_by">;

interface StaleProps {
  item: Versioned;
  onKeepMine(): void;
  onLoadTheirs(): void;
}

/** For an editor whose item has changed beneath it. */
export const StaleNotice = ({ item, onKeepMine, onLoadTheirs }: StaleProps) => (
  <Notice
    tone="warn"
    action={
      <span className="flex gap-2 max-md:flex-col">
        <Button onPress={onLoadTheirs}>Load theirs</Button>
        <Button onPress={onKeepMine}>Keep mine</Button>
      </span>
    }
  >
    {item.updated_by} changed this while you were editing.
  </Notice>
);

interface ItemFormProps<Row> extends Omit<ComponentProps<typeof Form>, "action" | "children"> {
  /** As it is now, from a read that stays current. */
  item: Row;
  /** Send `version` with the change. */
  action(values: Values, version: number): Promise<unknown>;
  /** The fields, with default values from the item given here. */
  children(item: Row): ReactNode;
}

/** Edits an item. Neither what is typed nor what someone else saves meanwhile is lost unasked. */
export function ItemForm<Row extends Versioned>({ item, action, children, ...form }: ItemFormProps<Row>) {
  const [draft, setDraft] = useState({ from: item, version: item.version, isTouched: false, isSaving: false });
  const load = () => setDraft({ from: item, version: item.version, isTouched: false, isSaving: false });
  const isBehind = item.version > draft.version && !draft.isSaving;
  if (isBehind && !draft.isTouched) load();

  async function save(values: Values) {
    setDraft((old) => ({ ...old, isTouched: false, isSaving: true }));
    try {
      await action(values, draft.version);
      // What was typed while the change was on its way carries on from the version that it made.
      setDraft((old) => ({ ...old, version: old.version + (old.isTouched ? 1 : 0), isSaving: false }));
    } catch (error) {
      setDraft((old) => ({ ...old, isTouched: true, isSaving: false }));
      throw error;
    }
  }
  return (
    <Form {...form} key={draft.from.version} action={save}>
      <div className="space-y-4" onChange={() => setDraft((old) => ({ ...old, isTouched: true }))}>
        {children(draft.from)}
      </div>
      {isBehind && (
        <StaleNotice item={item} onLoadTheirs={load} onKeepMine={() => setDraft({ ...draft, version: item.version })} />
      )}
    </Form>
  );
}
