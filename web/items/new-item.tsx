import { Plus } from "lucide-react";
import type { PropsWithChildren } from "react";
import type { ItemKind } from "../feature.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Form, type Values } from "../ui/form.tsx";

type NewItemProps = PropsWithChildren<{ kind: ItemKind; action(values: Values): Promise<unknown> }>;

/** The button that makes an item, and its dialog. Its children are the fields. */
export const NewItem = ({ kind: { noun }, action, children }: NewItemProps) => (
  <Dialog
    title={`New ${noun}`}
    trigger={
      <Button look="primary" icon={Plus}>
        New {noun}
      </Button>
    }
  >
    {(close) => (
      <Form submit="Add" onCancel={close} action={(values) => action(values).then(close)}>
        {children}
      </Form>
    )}
  </Dialog>
);
