import { Suspense, useState } from "react";
import type { Automation, TriggerKind } from "../feature.ts";
import { Select, TextField } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { Panel } from "../ui/page.tsx";
import { Skeleton } from "../ui/states.tsx";
import { ACTIONS } from "./actions/index.ts";

export type Draft = Pick<Automation, "name" | "trigger_config" | "action_type" | "action_config">;

interface EditorProps {
  kind: TriggerKind;
  start: Draft;
  submit: string;
  save(draft: Draft): Promise<unknown>;
  onCancel(): void;
}

/** The one form of every automation. It shows once it is whole: saved any sooner, it would empty the missing fields. */
export const Editor = (props: EditorProps) => (
  <Suspense fallback={<Skeleton />}>
    <EditorForm {...props} />
  </Suspense>
);

/** Its trigger and its action each bring their own fields. */
function EditorForm({ kind, start, submit, save, onCancel }: EditorProps) {
  const [type, setType] = useState(start.action_type);
  const action = ACTIONS[type];
  const offered = kind.actions ?? (Object.keys(ACTIONS) as Draft["action_type"][]);

  const saveValues = async (values: Values) =>
    save({
      name: values.text("name"),
      trigger_config: kind.read(values),
      action_type: type,
      action_config: action.read((field) => values.text(`action.${field}`)),
    });

  return (
    <Form submit={submit} action={saveValues} onCancel={onCancel}>
      <div className="space-y-8 pb-2">
        <Panel title="When" about={kind.about}>
          <TextField
            label="Name"
            name="name"
            defaultValue={start.name}
            maxLength={200}
            required
            autoFocus={!start.name}
          />
          <kind.Fields config={start.trigger_config} />
        </Panel>
        <Panel title="Then" about="It acts in your name, with the rights that a key of yours has.">
          {offered.length > 1 && (
            <Select
              label="Action"
              options={offered.map((each) => [each, ACTIONS[each].label] as const)}
              value={type}
              onChange={({ target }) => setType(target.value as typeof type)}
            />
          )}
          <action.Fields key={type} kind={kind} config={type === start.action_type ? start.action_config : {}} />
        </Panel>
      </div>
    </Form>
  );
}
