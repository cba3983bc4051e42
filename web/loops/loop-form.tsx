import type { Input } from "../api/client.ts";
import { useRead } from "../api/operations.ts";
import { useMe } from "../api/session.ts";
import { AgentSelect } from "../runs/agent-select.tsx";
import { Checkbox, Select, TextArea, TextField } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import type { Loop } from "./words.tsx";

interface LoopFormProps {
  loop?: Loop;
  save(settings: Input<"POST /loops">): Promise<unknown>;
  onCancel(): void;
}

export function LoopForm({ loop, save, onCancel }: LoopFormProps) {
  const { is_admin } = useMe();
  const submit = ({ text }: Values) =>
    save({
      name: text("name"),
      goal: text("goal"),
      agent: text("agent"),
      rubric: text("rubric").trim(),
      score_tool: text("score_tool"),
      judge_model: is_admin ? text("judge_model").trim() : loop?.judge_model,
      max_iterations: Number(text("max_iterations")),
      budget_usd: Number(text("budget_usd")),
      target_score: text("target_score") ? Number(text("target_score")) : undefined,
      max_minutes: Number(text("max_minutes")),
      active: !loop || Boolean(text("active")),
    });
  const { max_iterations = 10, budget_usd = 1, max_minutes = 60, target_score } = loop ?? {};
  const amount = { type: "number", min: 0, step: "any" };
  const count = { type: "number", min: 1, required: true };
  return (
    <Form submit={loop ? "Save" : "Create"} action={submit} onCancel={onCancel}>
      <TextField label="Name" name="name" defaultValue={loop?.name} maxLength={100} required autoFocus />
      <TextArea label="Goal" name="goal" hint="What to produce." defaultValue={loop?.goal} required />
      <TextArea label="Rubric" name="rubric" hint="What a good result is like." defaultValue={loop?.rubric} />
      <div className="grid grid-cols-2 gap-4">
        <AgentSelect chosen={loop?.agent} />
        <ScorerSelect chosen={loop?.score_tool} />
      </div>
      <div className="grid grid-cols-2 gap-4 md:grid-cols-4">
        <TextField label="Target score" name="target_score" {...amount} max={100} defaultValue={target_score} />
        <TextField label="Rounds" name="max_iterations" {...count} max={50} defaultValue={max_iterations} />
        <TextField label="Dollars" name="budget_usd" {...amount} max={1000} defaultValue={budget_usd} required />
        <TextField label="Minutes" name="max_minutes" {...count} max={1440} defaultValue={max_minutes} />
      </div>
      {is_admin && (
        <TextField
          label="Judge's model"
          name="judge_model"
          placeholder="The utility model"
          defaultValue={loop?.judge_model}
        />
      )}
      {loop && (
        <Checkbox name="active" defaultChecked={loop.active}>
          Can be run
        </Checkbox>
      )}
    </Form>
  );
}

function ScorerSelect({ chosen = "" }: { chosen?: string | undefined }) {
  const tools = useRead("GET /tools", {}, { changedBy: ["tool", "mcp_server"] }).data?.tools ?? [];
  const added = tools.filter(({ kind }) => kind !== "builtin" && kind !== "web").map(({ name }) => name);
  const options = [["", "The judge"] as const, ...new Set([chosen, ...added].filter(Boolean))];
  return <Select label="Scored by" name="score_tool" options={options} defaultValue={chosen} />;
}
