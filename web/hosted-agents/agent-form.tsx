import { useState } from "react";
import type { Output } from "../api/client.ts";
import { write } from "../api/operations.ts";
import { CollectionPicker } from "../items/parts.ts";
import { TextArea, TextField } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { toast } from "../ui/toast.tsx";
import { ToolPicker } from "./tool-picker.tsx";

export type HostedAgent = Output<"GET /hosted-agents/:name">;

export const PurposeFields = ({ agent }: { agent?: HostedAgent }) => (
  <>
    <TextField
      label="Description"
      name="description"
      hint="What others should ask it for."
      defaultValue={agent?.description}
      maxLength={500}
    />
    <TextArea
      label="Instructions"
      name="instructions"
      hint="Added to the always-on prompts. Every member can read them."
      defaultValue={agent?.instructions}
      maxLength={20_000}
    />
  </>
);

/** Saves against the version that it was filled from, so that it never overwrites what it has not shown. */
export function AgentForm({ agent: latest }: { agent: HostedAgent }) {
  const [agent, setAgent] = useState(latest);
  const [tools, setTools] = useState(agent.tools);
  const [collections, setCollections] = useState<string[]>();

  async function save({ text }: Values) {
    const texts = { description: text("description"), instructions: text("instructions") };
    const clear = (["description", "instructions", "tools"] as const).filter((field) => !{ ...texts, tools }[field]);
    const limits = { max_steps: Number(text("max_steps")), max_cost_usd: Number(text("max_cost_usd")) };
    const { name, version } = agent;
    setAgent(
      await write("PATCH /hosted-agents/:name", {
        name,
        version,
        ...texts,
        ...limits,
        tools: tools ?? undefined,
        collections,
        clear,
      }),
    );
    toast(`${name} was saved.`);
  }

  return (
    <Form submit="Save" action={save}>
      <PurposeFields agent={agent} />
      <ToolPicker picked={tools} onChange={setTools} />
      <fieldset>
        <legend className="mb-1.5 text-[13px] font-medium">Collections</legend>
        <CollectionPicker
          whenNone="None"
          isMultiple
          picked={collections ?? agent.collections.map(({ id }) => id)}
          onChange={setCollections}
        />
        <p className="mt-1.5 text-xs text-muted">Read in every run, as far as whoever asks may see them.</p>
      </fieldset>
      <div className="grid grid-cols-2 gap-4">
        <TextField
          label="Model calls in a run"
          name="max_steps"
          type="number"
          min={1}
          max={100}
          defaultValue={agent.max_steps}
          required
        />
        <TextField
          label="Dollars for a run"
          name="max_cost_usd"
          type="number"
          min={0}
          max={1000}
          step="any"
          defaultValue={agent.max_cost_usd}
          required
        />
      </div>
    </Form>
  );
}
