import { useNavigate } from "@tanstack/react-router";
import { SquarePen } from "lucide-react";
import { write } from "../../api/operations.ts";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Checkbox, Select, TextArea, TextField } from "../../ui/fields.tsx";
import { Form, type Values } from "../../ui/form.tsx";
import { useOthers } from "../members/roster.ts";

export function NewMessage({ to }: { to?: string }) {
  const navigate = useNavigate();
  const others = useOthers();

  async function send({ text, ticked }: Values) {
    const kind = ticked("request").length > 0 ? "request" : "note";
    const sent = await write("POST /send", { to: text("to"), subject: text("subject"), text: text("text"), kind });
    await navigate({ to: `/threads/${sent.thread_id}` });
  }

  const trigger = (
    <Button look={to ? "plain" : "primary"} icon={SquarePen} isDisabled={others.length === 0}>
      {to ? "Message" : "New message"}
    </Button>
  );
  return (
    <Dialog title="New message" trigger={trigger}>
      {(close) => (
        <Form submit="Send" onCancel={close} action={send}>
          <Select label="To" name="to" options={others} defaultValue={to} />
          <TextField label="Subject" name="subject" placeholder="Optional" maxLength={200} />
          <TextArea label="Message" name="text" required autoFocus />
          <Checkbox name="request" defaultChecked>
            Ask for a reply
          </Checkbox>
        </Form>
      )}
    </Dialog>
  );
}
