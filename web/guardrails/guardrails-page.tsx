import { Plus } from "lucide-react";
import { useState } from "react";
import type { Output } from "../api/client.ts";
import { SLOW_CALL_MS, useRead, write } from "../api/operations.ts";
import { useMe } from "../api/session.ts";
import { NoModel } from "../runs/no-model.tsx";
import { Badge } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { TextArea } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { List, Row } from "../ui/list.tsx";
import { Notice } from "../ui/notice.tsx";
import { Page, Panel } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { type Guardrail, GuardrailForm } from "./guardrail-form.tsx";

export default function GuardrailsPage() {
  const { is_admin } = useMe();
  const add = is_admin && (
    <Dialog
      title="New guardrail"
      trigger={
        <Button look="primary" icon={Plus}>
          New guardrail
        </Button>
      }
    >
      {(close) => <GuardrailForm close={close} />}
    </Dialog>
  );
  return (
    <Page title="Guardrails" actions={add}>
      <NoModel />
      <div className="space-y-3">
        <p className="text-muted">
          The utility model checks a request before a hosted agent reads it. If the check itself fails, a member's
          request goes on, and one from outside does not.
        </p>
        <Loaded query={useRead("GET /guardrails", {}, { changedBy: ["guardrail"] })}>
          {({ guardrails }) => (
            <List>
              {guardrails.map((guardrail) => (
                <GuardrailRow key={guardrail.name} guardrail={guardrail} mayEdit={is_admin} />
              ))}
            </List>
          )}
        </Loaded>
      </div>
      {is_admin && <Trial />}
    </Page>
  );
}

function GuardrailRow({ guardrail, mayEdit }: { guardrail: Guardrail; mayEdit: boolean }) {
  const { title, instructions, action, enabled, applies_to_untrusted, applies_to_chat } = guardrail;
  const checked = [applies_to_untrusted && "outsiders", applies_to_chat && "members"].filter(Boolean).join(" and ");
  const heading = (
    <span className="flex flex-wrap items-center gap-x-2">
      {title}
      {enabled && checked ? (
        <Badge>{`${action === "block" ? "Blocks" : "Flags"} ${checked}`}</Badge>
      ) : (
        <Badge tone="warn">Off</Badge>
      )}
    </span>
  );
  return (
    <Row title={heading} detail={instructions}>
      {mayEdit && (
        <Dialog title={title} trigger={<Button label={`Edit ${title}`}>Edit</Button>}>
          {(close) => <GuardrailForm guardrail={guardrail} close={close} />}
        </Dialog>
      )}
    </Row>
  );
}

function Trial() {
  const [violations, setViolations] = useState<Output<"POST /guardrails/test">["violations"]>();
  async function check({ text }: Values) {
    setViolations(undefined);
    setViolations((await write("POST /guardrails/test", { text: text("text") }, SLOW_CALL_MS)).violations);
  }
  return (
    <Panel title="Try a text" about="Against every guardrail, also those that are off. No run starts.">
      <Form submit="Check" look="plain" action={check}>
        <TextArea label="Text to check" hideLabel name="text" maxLength={50_000} required />
      </Form>
      {violations?.length === 0 && <Notice tone="good">It passes.</Notice>}
      {violations?.map(({ name, title, action, reason }) => (
        <Notice key={name} tone={action === "block" ? "bad" : "warn"}>
          {title}: {reason}
        </Notice>
      ))}
    </Panel>
  );
}
