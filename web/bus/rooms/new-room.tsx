import { useNavigate } from "@tanstack/react-router";
import { Plus } from "lucide-react";
import { write } from "../../api/operations.ts";
import { Button, type Look } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Checkboxes, NameField } from "../../ui/fields.tsx";
import { Form, type Values } from "../../ui/form.tsx";
import { useOthers } from "../members/roster.ts";

export function NewRoom({ look = "primary" }: { look?: Look }) {
  const navigate = useNavigate();
  const others = useOthers();

  async function create(values: Values) {
    const room = (await write("POST /rooms", { name: values.text("name") })).room.name;
    await Promise.all(values.ticked("members").map((agent) => write("POST /rooms/:room/members", { room, agent })));
    await navigate({ to: `/rooms/${room}` });
  }

  return (
    <Dialog
      title="New room"
      trigger={
        <Button look={look} icon={Plus}>
          New room
        </Button>
      }
    >
      {(close) => (
        <Form submit="Create room" onCancel={close} action={create}>
          <NameField placeholder="general" />
          <Checkboxes label="Members" name="members" options={others} ticked={others} />
        </Form>
      )}
    </Dialog>
  );
}
