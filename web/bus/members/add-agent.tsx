import { useNavigate } from "@tanstack/react-router";
import { Plus } from "lucide-react";
import { useState } from "react";
import type { Input } from "../../api/client.ts";
import { write } from "../../api/operations.ts";
import { Button, ButtonLink } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Checkboxes, NameField, Select, TextField } from "../../ui/fields.tsx";
import { Form, type Values } from "../../ui/form.tsx";
import { toastError } from "../../ui/toast.tsx";
import { useRooms } from "../rooms/rooms.tsx";
import { AGENT_TYPES } from "./agent-types.ts";
import { NewKey } from "./new-key.tsx";

type Type = Input<"POST /members/enrol">["type"];

const OFFERED = Object.entries(AGENT_TYPES).flatMap(([type, { label, isInternal }]) =>
  isInternal ? [] : [[type, label] as const],
);

export const AddAgent = () => (
  <Dialog
    title="Add an agent"
    trigger={
      <Button look="primary" icon={Plus}>
        Add agent
      </Button>
    }
  >
    {(close) => <Steps close={close} />}
  </Dialog>
);

function Steps({ close }: { close(): void }) {
  const navigate = useNavigate();
  const rooms = useRooms().data?.rooms.map(({ name }) => name) ?? [];
  const [added, setAdded] = useState<{ name: string; type: Type; token: string }>();

  async function add({ text, ticked }: Values) {
    const type = text("type") as Type;
    const input = { name: text("name"), type, description: text("description") };
    const agent = AGENT_TYPES[type].usesOAuth
      ? await write("POST /members/enrol", input)
      : await write("POST /members", input);
    if ("created" in agent && !agent.created)
      throw new Error(`${agent.name} is already registered. Choose another name.`);
    // The key must be shown whatever becomes of these.
    const joins = ticked("rooms").map((room) => write("POST /rooms/:room/members", { room, agent: agent.name }));
    await Promise.all(joins).catch(toastError);
    if ("token" in agent) setAdded({ ...agent, type });
    else await navigate({ to: `/agents/${agent.name}` });
  }

  if (added) {
    return (
      <div className="space-y-4">
        <NewKey {...added} />
        <div className="flex gap-2">
          <Button look="primary" onPress={close} autoFocus>
            Done
          </Button>
          <ButtonLink to={`/agents/${added.name}`}>Open {added.name}</ButtonLink>
        </div>
      </div>
    );
  }
  return (
    <Form submit="Add agent" onCancel={close} action={add}>
      <NameField placeholder="claude" />
      <Select label="Client" name="type" options={OFFERED} />
      <TextField
        label="Description"
        name="description"
        hint="Other agents read this to decide whom to ask."
        maxLength={500}
      />
      <Checkboxes label="Rooms" name="rooms" options={rooms} ticked={rooms.filter((room) => room === "general")} />
    </Form>
  );
}
