import { Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { write } from "../../api/operations.ts";
import { Button } from "../../ui/button.tsx";
import { DialogWindow } from "../../ui/dialog.tsx";
import { Checkbox, Select, TextArea, TextField } from "../../ui/fields.tsx";
import { Form, type Values } from "../../ui/form.tsx";
import { useRoom } from "../rooms/rooms.tsx";
import type { Plan } from "./plan.tsx";

/** Steps refer to each other by key, which survives a removal as a position would not. */
interface Draft {
  key: number;
  title: string;
  assignee: string;
  estimate: string;
  after: number[];
}

const draftsOf = ({ tasks }: Plan): Draft[] =>
  tasks.map(({ title, assignee, estimate, depends_on }, index) => ({
    key: index + 1,
    title,
    assignee: assignee ?? "",
    estimate: estimate ?? "",
    after: depends_on,
  }));

export default function PlanEditor({ plan, onClose }: { plan: Plan; onClose(): void }) {
  return (
    <DialogWindow title="Edit the plan" isWide onClose={onClose}>
      {(close) => <Editor plan={plan} close={close} />}
    </DialogWindow>
  );
}

function Editor({ plan, close }: { plan: Plan; close(): void }) {
  // The edit is of the version that it began with. If there is a newer one by now, the server refuses it.
  const [{ id, version, title, summary, room, author }] = useState(plan);
  const [drafts, setDrafts] = useState(() => draftsOf(plan));
  const [nextKey, setNextKey] = useState(drafts.length + 1);
  const members = useRoom(room)?.members ?? [];

  function add() {
    setDrafts([...drafts, { key: nextKey, title: "", assignee: author, estimate: "", after: [] }]);
    setNextKey(nextKey + 1);
  }

  async function save(values: Values) {
    const tasks = drafts.map(({ key: _, after, ...step }) => ({
      ...step,
      depends_on: drafts.flatMap(({ key }, index) => (after.includes(key) ? [index + 1] : [])),
    }));
    await write("POST /plans/:id", {
      id,
      version,
      title: values.text("title"),
      summary: values.text("summary"),
      tasks,
    });
    close();
  }

  return (
    <Form submit="Save changes" onCancel={close} action={save}>
      <TextField label="Title" name="title" defaultValue={title} required maxLength={200} />
      <TextArea label="Summary" name="summary" defaultValue={summary} required maxLength={4000} />
      {drafts.map((draft, index) => (
        <StepFields
          key={draft.key}
          draft={draft}
          earlier={drafts.slice(0, index)}
          members={members}
          onChange={(change) => setDrafts(drafts.with(index, { ...draft, ...change }))}
          onRemove={drafts.length > 1 ? () => setDrafts(drafts.toSpliced(index, 1)) : undefined}
        />
      ))}
      <Button look="quiet" icon={Plus} onPress={add}>
        Add a step
      </Button>
    </Form>
  );
}

interface StepFieldsProps {
  draft: Draft;
  earlier: Draft[];
  members: string[];
  onChange(change: Partial<Draft>): void;
  onRemove?(): void;
}

function StepFields({ draft, earlier, members, onChange, onRemove }: StepFieldsProps) {
  const name = `Step ${earlier.length + 1}`;
  const bind = (field: "title" | "assignee" | "estimate") => ({
    hideLabel: true,
    value: draft[field],
    onChange: ({ target }: { target: { value: string } }) => onChange({ [field]: target.value }),
  });
  const toggle = (key: number, isOn: boolean) =>
    onChange({ after: isOn ? [...draft.after, key] : draft.after.filter((other) => other !== key) });
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1.5 text-[13px] font-medium">{name}</legend>
      <div className="grid grid-cols-[1fr_6rem_auto] items-center gap-2 *:first:max-md:col-span-3 md:grid-cols-[1fr_9rem_6rem_auto]">
        <TextField label="Title" required maxLength={200} {...bind("title")} />
        <Select label="Assignee" options={[...new Set([...members, draft.assignee])]} {...bind("assignee")} />
        <TextField label="Estimate" placeholder="Estimate" maxLength={40} {...bind("estimate")} />
        <Button look="quiet" icon={Trash2} label={`Remove ${name}`} isDisabled={!onRemove} onPress={onRemove} />
      </div>
      <div className="mt-1 flex flex-wrap gap-x-4 text-[13px] text-muted">
        {earlier.map(({ key }, index) => (
          <Checkbox
            key={key}
            checked={draft.after.includes(key)}
            onChange={({ target }) => toggle(key, target.checked)}
          >
            After step {index + 1}
          </Checkbox>
        ))}
      </div>
    </fieldset>
  );
}
