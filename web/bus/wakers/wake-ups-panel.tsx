import { Radio } from "lucide-react";
import { useState } from "react";
import type { Output } from "../../api/client.ts";
import { useRead, write } from "../../api/operations.ts";
import type { Agent } from "../../feature.ts";
import { Confirm } from "../../ui/dialog.tsx";
import { Select, TextField } from "../../ui/fields.tsx";
import { Form, type Values } from "../../ui/form.tsx";
import { List, Row } from "../../ui/list.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Panel } from "../../ui/page.tsx";
import { Loaded } from "../../ui/states.tsx";
import { Time } from "../../ui/time.tsx";
import { toast } from "../../ui/toast.tsx";
import { Deliveries, TestButton } from "./deliveries.tsx";

type Waker = Output<"GET /wakers">["wakers"][number];
type Kind = Output<"GET /wakers">["kinds"][number];

export default function WakeUpsPanel({ agent: { name, type } }: { agent: Agent }) {
  const query = useRead("GET /wakers", { name }, { changedBy: ["waker", "wake"] });
  if (type === "hosted") return null;
  return (
    <Panel
      title="Wake-ups"
      about="How the server tells this agent that mail or work has come. Hooks that connect installed need nothing here."
    >
      <Loaded query={query}>
        {({ wakers, kinds }) => {
          const chosen = wakers.find(({ origin }) => origin === "admin");
          return (
            <>
              <WakerForm key={chosen?.updated_at} name={name} kinds={kinds} stored={chosen} />
              <Subscriptions name={name} wakers={wakers.filter(({ origin }) => origin === "subscription")} />
            </>
          );
        }}
      </Loaded>
      <Deliveries name={name} />
    </Panel>
  );
}

function WakerForm({ name, kinds, stored }: { name: string; kinds: Kind[]; stored: Waker | undefined }) {
  const [wanted, setWanted] = useState(stored?.kind ?? "");
  const kind = kinds.find((each) => each.kind === wanted);
  const current = stored?.kind === wanted ? stored : undefined;

  async function save({ text }: Values) {
    const options = Object.fromEntries(kind?.fields.map((field) => [field.name, text(field.name)]) ?? []);
    if (kind) await write("PUT /members/:name/waker", { name, kind: kind.kind, options });
    else await write("DELETE /members/:name/waker", { name });
    toast(kind ? "Wake-ups saved." : "Wake-ups are off.");
  }

  const choice = (
    <Select
      label="Wake it by"
      hint={kind?.note}
      options={[["", "Nothing: it checks for itself"], ...kinds.map((each) => [each.kind, each.label] as const)]}
      value={wanted}
      onChange={({ target }) => setWanted(target.value)}
    />
  );
  return (
    <>
      {choice}
      {(kind || stored) && (
        <Form
          key={wanted}
          submit="Save wake-ups"
          look="plain"
          action={save}
          beside={current && <TestButton id={current.id} />}
        >
          {kind?.fields.map((field) => (
            <Option key={field.name} field={field} stored={current} />
          ))}
          {current?.held_until && (
            <Notice tone="warn">
              The service asked for a pause, which ends <Time at={current.held_until} />.
            </Notice>
          )}
        </Form>
      )}
    </>
  );
}

/** A secret goes to the server and never comes back. */
function Option({ field, stored }: { field: Kind["fields"][number]; stored: Waker | undefined }) {
  const { name, label, secret, required } = field;
  if (!secret) {
    const placeholder = String(field.default ?? "");
    return <TextField {...{ name, label, required, placeholder }} defaultValue={stored?.options[name]} />;
  }
  const isStored = stored?.secrets.includes(name);
  return (
    <TextField
      {...{ name, label }}
      type="password"
      autoComplete="new-password"
      required={required && !isStored}
      placeholder={isStored ? "Stored. Leave empty to keep it." : undefined}
      hint="It is never shown again."
    />
  );
}

const Subscriptions = ({ name, wakers }: { name: string; wakers: Waker[] }) =>
  wakers.length > 0 && (
    <div className="space-y-3 border-t pt-4">
      <List isBare>
        {wakers.map(({ id, options, expires_at }) => (
          <Row
            key={id}
            lead={<Radio className="text-muted" />}
            title="Its own MCP Events subscription"
            detail={
              <>
                {options.url}{" "}
                {expires_at && (
                  <>
                    ends <Time at={expires_at} />
                  </>
                )}
              </>
            }
          >
            <TestButton id={id} />
          </Row>
        ))}
      </List>
      <Confirm
        verb="End"
        what="its subscriptions"
        action={() => write("DELETE /members/:name/waker", { name, kind: "events" })}
      >
        Its mail waits in its inbox until it subscribes again.
      </Confirm>
    </div>
  );
