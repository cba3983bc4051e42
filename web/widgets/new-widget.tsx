import { Plus } from "lucide-react";
import { write } from "../api/operations.ts";
import { Button, type Look } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Checkbox } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { WidgetFields, widgetIn } from "./fields.tsx";

export function NewWidget({ look, collections }: { look?: Look; collections?: string[] }) {
  function create(values: Values) {
    const visibility = values.ticked("shared").length > 0 ? "workspace" : "private";
    return write("POST /widgets", { ...widgetIn(values), visibility, collections });
  }
  return (
    <Dialog
      title="New widget"
      isWide
      trigger={
        <Button look={look} icon={Plus}>
          New widget
        </Button>
      }
    >
      {(close) => (
        <Form submit="Add" onCancel={close} action={(values) => create(values).then(close)}>
          <WidgetFields />
          <Checkbox name="shared">Put it on everyone's Home. Each sees their own figures.</Checkbox>
        </Form>
      )}
    </Dialog>
  );
}
