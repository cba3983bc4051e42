import { useState } from "react";
import type { Input } from "../api/client.ts";
import { CollectionPicker } from "../items/parts.ts";
import { AgentSelect } from "../runs/agent-select.tsx";
import { Checkbox, Select, TextArea, TextField } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { type Suite, TARGETS, type Target } from "./words.tsx";

export type SuiteSettings = Omit<Input<"POST /evals">, "cases">;

interface SuiteFormProps {
  suite?: Suite;
  save(settings: SuiteSettings): Promise<unknown>;
  onCancel(): void;
}

export function SuiteForm({ suite, save, onCancel }: SuiteFormProps) {
  const [target, setTarget] = useState(suite?.target ?? "chat");
  const [collections, setCollections] = useState(suite?.collections ?? []);
  const submit = ({ text }: Values) =>
    save({
      name: text("name"),
      description: text("description"),
      target,
      agent: text("agent"),
      rubric: text("rubric").trim(),
      judge_model: text("judge_model").trim(),
      collections: target === "tool" ? [] : collections,
      dry_run: target === "rag" || Boolean(text("dry_run")),
    });
  return (
    <Form submit={suite ? "Save" : "Create"} action={submit} onCancel={onCancel}>
      <TextField label="Name" name="name" defaultValue={suite?.name} maxLength={100} required autoFocus />
      <TextField label="Description" name="description" defaultValue={suite?.description} maxLength={500} />
      <div className="grid auto-cols-fr grid-flow-col gap-4">
        <Select
          label="What is measured"
          options={Object.entries(TARGETS).map(([name, { label }]) => [name, label] as const)}
          value={target}
          onChange={(event) => setTarget(event.target.value as Target)}
        />
        {target === "agent" && <AgentSelect chosen={suite?.agent} />}
      </div>
      <TextArea label="Rubric" name="rubric" hint="The judge holds every case to it." defaultValue={suite?.rubric} />
      <TextField
        label="Judge's model"
        name="judge_model"
        placeholder="The utility model"
        defaultValue={suite?.judge_model}
      />
      {target !== "tool" && (
        <div className="empty:hidden">
          <CollectionPicker
            whenNone="Ground in collections"
            isMultiple
            picked={collections}
            onChange={setCollections}
          />
        </div>
      )}
      {target !== "rag" && (
        <Checkbox name="dry_run" defaultChecked={suite?.dry_run ?? true}>
          Dry run: call only tools that read
        </Checkbox>
      )}
    </Form>
  );
}
