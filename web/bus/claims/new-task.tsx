import { Plus } from "lucide-react";
import { useState } from "react";
import { write } from "../../api/operations.ts";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Select, TextArea, TextField } from "../../ui/fields.tsx";
import { Form, type Values } from "../../ui/form.tsx";
import { type Room, useRooms } from "../rooms/rooms.tsx";

export function NewTask() {
  const rooms = useRooms().data?.rooms ?? [];
  if (rooms.length === 0) return null;
  return (
    <Dialog
      title="New task"
      trigger={
        <Button look="primary" icon={Plus}>
          New task
        </Button>
      }
    >
      {(close) => <TaskForm rooms={rooms} close={close} />}
    </Dialog>
  );
}

function TaskForm({ rooms, close }: { rooms: Room[]; close(): void }) {
  const [room, setRoom] = useState(rooms[0]?.name ?? "");
  const members = rooms.find(({ name }) => name === room)?.members ?? [];
  const create = ({ text }: Values) =>
    write("POST /tasks", { room, title: text("title"), text: text("text"), assignee: text("assignee") }).then(close);
  return (
    <Form submit="Create task" onCancel={close} action={create}>
      <TextField label="Title" name="title" required autoFocus maxLength={200} />
      <TextArea label="Details" name="text" maxLength={4000} />
      <div className="grid gap-4 sm:grid-cols-2">
        <Select
          label="Room"
          options={rooms.map(({ name }) => name)}
          value={room}
          onChange={({ target }) => setRoom(target.value)}
        />
        <Select label="Assignee" name="assignee" options={[["", "Whoever claims it"], ...members]} />
      </div>
    </Form>
  );
}
