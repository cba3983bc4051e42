import { KeyRound, Plus } from "lucide-react";
import { useState } from "react";
import type { Capability } from "../../src/kernel/worker-jobs/catalogue.ts";
import type { Output } from "../api/client.ts";
import { useRead, write } from "../api/operations.ts";
import { useMe, useSession } from "../api/session.ts";
import { Badge } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { Confirm, Dialog } from "../ui/dialog.tsx";
import { NameField, Select } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { Facts, List, Row } from "../ui/list.tsx";
import { Notice } from "../ui/notice.tsx";
import { Section } from "../ui/page.tsx";
import { EmptyRow, Loaded } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import { CapabilityIcon } from "./parts.tsx";

const KINDS = [
  ["office", "Office: documents, with LibreOffice"],
  ["media", "Media: video and sound, with ffmpeg"],
] as const;

export function Workers() {
  // No event says that a worker has gone quiet.
  const read = useRead("GET /workers", {}, { changedBy: ["worker"], everyMs: 30_000 });
  const add = useMe().is_admin && (
    <Dialog title="Add a worker" trigger={<Button icon={Plus}>Add a worker</Button>}>
      {(close) => <AddWorker close={close} />}
    </Dialog>
  );
  return (
    <Section title="Workers" aside={add}>
      <Loaded query={read}>
        {({ workers }) =>
          workers.length === 0 ? (
            <EmptyRow>There are no workers. Jobs wait until an administrator adds and starts one.</EmptyRow>
          ) : (
            <List>
              {workers.map((worker) => (
                <WorkerRow key={worker.name} {...worker} />
              ))}
            </List>
          )
        }
      </Loaded>
    </Section>
  );
}

function WorkerRow({
  name,
  capability,
  online,
  last_seen,
  program,
  sandboxed,
}: Output<"GET /workers">["workers"][number]) {
  const facts = (
    <Facts>
      <span>{capability}</span>
      <span>{program ?? "never started"}</span>
      {sandboxed === false && <span className="text-warn">no sandbox</span>}
      {last_seen && !online && (
        <span>
          seen <Time at={last_seen} />
        </span>
      )}
    </Facts>
  );
  return (
    <Row lead={<CapabilityIcon capability={capability} />} title={name} detail={facts}>
      <Badge tone={online ? "good" : "plain"}>{online ? "Online" : "Offline"}</Badge>
      {useMe().is_admin && (
        <Confirm verb="Revoke" what={name} action={() => write("POST /workers/:name/revoke", { name })}>
          Its key stops working at once, and the jobs that it holds go back to the queue.
        </Confirm>
      )}
    </Row>
  );
}

function AddWorker({ close }: { close(): void }) {
  const { public_url } = useSession();
  const [added, setAdded] = useState<Output<"POST /workers">>();
  const add = async ({ text }: Values) =>
    setAdded(await write("POST /workers", { name: text("name"), capability: text("capability") as Capability }));

  return added ? (
    <div className="space-y-3">
      <Notice tone="warn" icon={KeyRound}>
        Copy this command now. Only the key's hash is stored, so it cannot be shown again.
      </Notice>
      <p>Run it on a Linux machine with bubblewrap and {added.capability === "office" ? "LibreOffice" : "ffmpeg"}.</p>
      <CodeBlock label="the command">
        {`AGENT_BUS_KEY=${added.token} agent-bus worker ${added.capability} --url ${public_url}`}
      </CodeBlock>
      <Button onPress={close}>Done</Button>
    </div>
  ) : (
    <Form submit="Add" action={add} onCancel={close}>
      <NameField />
      <Select label="Jobs that it takes" name="capability" options={KINDS} />
    </Form>
  );
}
