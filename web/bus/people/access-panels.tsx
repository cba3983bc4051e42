import { useState } from "react";
import { useRead, write } from "../../api/operations.ts";
import { useSession } from "../../api/session.ts";
import { Button } from "../../ui/button.tsx";
import { Confirm } from "../../ui/dialog.tsx";
import { Select } from "../../ui/fields.tsx";
import { Form, type Values } from "../../ui/form.tsx";
import { Panel } from "../../ui/page.tsx";
import { toast } from "../../ui/toast.tsx";
import type { Person } from "./people.tsx";
import { SecretLink } from "./secret-link.tsx";

const ROLES = [
  ["member", "Member"],
  ["admin", "Administrator"],
] as const;

/** What an administrator can do about a person. */
export function AccessPanels({ person: { name, role } }: { person: Person }) {
  const [url, setUrl] = useState<string>();
  const enabled = useSession().can_mail;
  const address = useRead("GET /email-address", { name }, { changedBy: ["email_address"], enabled }).data?.address;
  async function mailReset() {
    await write("POST /password-links", { name, mail: true });
    toast(`A reset link is on its way to ${address}.`);
  }
  async function saveRole({ text }: Values) {
    await write("PUT /people/:name/role", { name, role: text("role") as Person["role"] });
    toast("Role saved.");
  }
  return (
    <>
      <Panel
        title="Role"
        about="An administrator manages people, agents and settings, and reads every room and thread."
      >
        <Form submit="Save role" look="plain" action={saveRole}>
          <Select key={role} label="Role" hideLabel name="role" options={ROLES} defaultValue={role} />
        </Form>
      </Panel>
      <Panel title="Password" about="For a forgotten password. The old one works until the link is used.">
        {url && <SecretLink url={url}>It works once, within a day, and signs its holder in as {name}.</SecretLink>}
        <div className="flex flex-wrap gap-2">
          <Button action={async () => setUrl((await write("POST /password-links", { name })).url)}>
            Make a reset link
          </Button>
          {address && <Button action={mailReset}>Email a reset link</Button>}
        </div>
      </Panel>
      <Panel title="Remove" about="Ends their sessions, keys and notifications at once. What they shared stays.">
        <Confirm verb="Remove" what={name} action={() => write("POST /people/:name/remove", { name })}>
          This cannot be undone, and the name {name} is never given out again. To come back, they need a new invite and
          another name.
        </Confirm>
      </Panel>
    </>
  );
}
