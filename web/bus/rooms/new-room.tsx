import { useNavigate } from "@tanstack/react-router";
import { Plus } from "lucide-react";
import { useState } from "react";
import { write } from "../../api/operations.ts";
import { Button, type Look } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Checkbox, Checkboxes, NameField } from "../../ui/fields.tsx";
import { Form, type Values } from "../../ui/form.tsx";
import { useOthers } from "../members/roster.ts";

export const NewRoom = ({ look = "primary" }: { look?: Look }) => (
  <Dialog
    title="New room"
    trigger={
      <Button look={look} icon={Plus}>
        New room
      </Button>
    }
  >
    {(close) => <RoomForm close={close} />}
  </Dialog>
);

function RoomForm({ close }: { close(): void }) {
  const navigate = useNavigate();
  const others = useOthers();
  const [invite_only, setInviteOnly] = useState(false);

  async function create(values: Values) {
    const room = (await write("POST /rooms", { name: values.text("name"), invite_only })).room.name;
    await Promise.all(values.ticked("members").map((agent) => write("POST /rooms/:room/members", { room, agent })));
    await navigate({ to: `/rooms/${room}` });
  }

  return (
    <Form submit="Create room" onCancel={close} action={create}>
      <NameField placeholder="general" />
      <Checkbox checked={invite_only} onChange={({ target }) => setInviteOnly(target.checked)}>
        Invite-only: hidden from all but its members and administrators
      </Checkbox>
      <Checkboxes
        key={String(invite_only)}
        label="Members"
        name="members"
        options={others}
        ticked={invite_only ? [] : others}
      />
    </Form>
  );
}
