import { Play } from "lucide-react";
import { write } from "../api/operations.ts";
import type { Automation } from "../feature.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { TextArea } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { exampleOf, type Schema, useRunnableTools } from "./actions/tools.tsx";
import { kindOf } from "./parts.tsx";
import { jsonText, readJson } from "./reading.ts";

/** A payload that fits the webhook's schema, or else the tool that takes it whole. */
export function useSamplePayload({ trigger_config, action_config }: Automation) {
  const tool = useRunnableTools().find(({ name }) => name === action_config.tool && !action_config.input);
  const schema = (trigger_config.schema ?? tool?.input_schema) as Schema | undefined;
  return schema ? exampleOf(schema) : { text: "Hello" };
}

export const Trial = ({ automation }: { automation: Automation }) => (
  <Dialog title={`Try ${automation.name}`} trigger={<Button icon={Play}>Try it</Button>}>
    {(close) => <TrialForm automation={automation} close={close} />}
  </Dialog>
);

function TrialForm({ automation, close }: { automation: Automation; close(): void }) {
  const { id, trigger_type, does } = automation;
  const fitting = useSamplePayload(automation);
  const sample = kindOf(trigger_type)?.isOutside ? jsonText(fitting) : "";
  const fire = async ({ text }: Values) =>
    write("POST /automations/:id/try", { id, payload: readJson("The payload", text("payload")) }).then(close);
  return (
    <Form submit="Fire it" action={fire} onCancel={close}>
      <p className="text-muted">This is no rehearsal: it will {does}. The outcome shows in the log.</p>
      {trigger_type !== "schedule" && (
        <TextArea
          key={sample}
          label="Payload"
          name="payload"
          hint={trigger_type === "listener" ? "As JSON. Left empty, it is the latest event that matches." : "As JSON."}
          defaultValue={sample}
          spellCheck={false}
        />
      )}
    </Form>
  );
}
