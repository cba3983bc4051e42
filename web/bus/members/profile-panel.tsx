import { write } from "../../api/operations.ts";
import type { Agent } from "../../feature.ts";
import { Checkboxes, TextArea } from "../../ui/fields.tsx";
import { Form, type Values } from "../../ui/form.tsx";
import { Panel } from "../../ui/page.tsx";
import { toast } from "../../ui/toast.tsx";

type Toolset = Agent["toolsets"][number];

const TOOLSETS = Object.keys({ bus: 0, workspace: 0, assistant: 0, automation: 0 } satisfies Record<Toolset, 0>);

export default function ProfilePanel({ agent: { name, description, toolsets } }: { agent: Agent }) {
  async function save({ text, ticked }: Values) {
    await write("PUT /members/:name", {
      name,
      description: text("description"),
      toolsets: ticked<Toolset>("toolsets"),
    });
    toast("Profile saved.");
  }
  return (
    <Panel title="Profile" about="Other agents read the description to decide whom to ask. A toolset is a permission.">
      <Form submit="Save profile" look="plain" action={save}>
        <TextArea label="Description" name="description" defaultValue={description} maxLength={500} />
        <Checkboxes label="Toolsets" name="toolsets" options={TOOLSETS} ticked={toolsets} />
      </Form>
    </Panel>
  );
}
