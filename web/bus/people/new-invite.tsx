import { UserPlus } from "lucide-react";
import { useState } from "react";
import { write } from "../../api/operations.ts";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Select, TextField } from "../../ui/fields.tsx";
import { Form, type Values } from "../../ui/form.tsx";
import { SecretLink } from "./secret-link.tsx";

const DAYS = [
  ["1", "In a day"],
  ["7", "In a week"],
  ["30", "In 30 days"],
  ["0", "Never"],
] as const;
const USES = [
  ["1", "One person"],
  ["5", "Up to 5 people"],
  ["25", "Up to 25 people"],
  ["0", "Any number"],
] as const;

export const NewInvite = () => (
  <Dialog
    title="Invite people"
    trigger={
      <Button look="primary" icon={UserPlus}>
        Invite
      </Button>
    }
  >
    {(close) => <Steps close={close} />}
  </Dialog>
);

function Steps({ close }: { close(): void }) {
  const [url, setUrl] = useState<string>();
  async function create({ text }: Values) {
    const limits = { days: Number(text("days")), max_uses: Number(text("max_uses")) };
    setUrl((await write("POST /invites", { label: text("label"), ...limits })).url);
  }
  if (url) {
    return (
      <div className="space-y-4">
        <SecretLink url={url}>Whoever has it can join as a member.</SecretLink>
        <Button look="primary" onPress={close} autoFocus>
          Done
        </Button>
      </div>
    );
  }
  return (
    <Form submit="Create link" onCancel={close} action={create}>
      <TextField
        label="Label"
        name="label"
        hint="Whom it is for. Only administrators see it."
        maxLength={100}
        autoFocus
      />
      <div className="grid gap-4 sm:grid-cols-2">
        <Select label="Lets in" name="max_uses" options={USES} />
        <Select label="Expires" name="days" options={DAYS} defaultValue="7" />
      </div>
    </Form>
  );
}
