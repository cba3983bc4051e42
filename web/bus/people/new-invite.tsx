import { UserPlus } from "lucide-react";
import { useState } from "react";
import { write } from "../../api/operations.ts";
import { useSession } from "../../api/session.ts";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Select, TextField } from "../../ui/fields.tsx";
import { Form, type Values } from "../../ui/form.tsx";
import { toast } from "../../ui/toast.tsx";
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
  const [email, setEmail] = useState("");
  const { can_mail } = useSession();
  async function create({ text }: Values) {
    const limits = { days: Number(text("days")), max_uses: email ? 1 : Number(text("max_uses")) };
    const made = await write("POST /invites", { label: text("label"), email, ...limits });
    if (!email) return setUrl(made.url);
    toast(`The invite is on its way to ${email}.`);
    close();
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
    <Form submit={email ? "Send invite" : "Create link"} onCancel={close} action={create}>
      <TextField
        label="Label"
        name="label"
        hint="Whom it is for. Only administrators see it."
        maxLength={100}
        autoFocus
      />
      {can_mail && (
        <TextField
          label="Email it to"
          type="email"
          hint="Optional. Without it you get a link to pass on."
          value={email}
          onChange={({ target }) => setEmail(target.value)}
        />
      )}
      <div className="grid gap-4 sm:grid-cols-2">
        <Select label="Lets in" name="max_uses" options={email ? USES.slice(0, 1) : USES} />
        <Select label="Expires" name="days" options={DAYS} defaultValue="7" />
      </div>
    </Form>
  );
}
