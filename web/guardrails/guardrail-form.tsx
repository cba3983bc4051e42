import type { Output } from "../api/client.ts";
import { write } from "../api/operations.ts";
import { Confirm } from "../ui/dialog.tsx";
import { Checkbox, Select, TextArea, TextField } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { nameFor } from "../ui/words.ts";

export type Guardrail = Output<"GET /guardrails">["guardrails"][number];

export function GuardrailForm({ guardrail, close }: { guardrail?: Guardrail; close(): void }) {
  const save = ({ text, ticked }: Values) =>
    write("PUT /guardrails/:name", {
      name: guardrail?.name ?? nameFor(text("title")),
      title: text("title"),
      instructions: text("instructions"),
      action: text("action") as Guardrail["action"],
      applies_to_untrusted: ticked("untrusted").length > 0,
      applies_to_chat: ticked("chat").length > 0,
      enabled: ticked("enabled").length > 0,
    }).then(close);
  const remove = guardrail && (
    <Confirm
      verb={guardrail.built_in ? "Reset" : "Delete"}
      what={guardrail.title}
      action={() => write("DELETE /guardrails/:name", { name: guardrail.name }).then(close)}
    >
      {guardrail.built_in
        ? "It returns to how it came with the server."
        : "Its text is lost. To keep it, switch it off instead."}
    </Confirm>
  );
  return (
    <Form submit="Save" action={save} onCancel={close} beside={remove}>
      <TextField
        label="Title"
        name="title"
        hint="Whoever is blocked is told this."
        defaultValue={guardrail?.title}
        maxLength={200}
        required
        autoFocus={!guardrail}
      />
      <TextArea
        label="What to look for"
        name="instructions"
        placeholder="The text holds a credit card number."
        defaultValue={guardrail?.instructions}
        maxLength={4000}
        required
      />
      <Select
        label="When it is found"
        name="action"
        defaultValue={guardrail?.action}
        options={[
          ["block", "Block the request"],
          ["flag", "Flag it in Activity, and go on"],
        ]}
      />
      <div>
        <Checkbox name="untrusted" defaultChecked={guardrail?.applies_to_untrusted ?? true}>
          Check what comes from outside
        </Checkbox>
        <Checkbox name="chat" defaultChecked={guardrail?.applies_to_chat}>
          Check what members ask
        </Checkbox>
        <Checkbox name="enabled" defaultChecked={guardrail?.enabled ?? true}>
          Switched on
        </Checkbox>
      </div>
    </Form>
  );
}
