import { useState } from "react";
import { write } from "../api/operations.ts";
import { NoModel } from "../runs/no-model.tsx";
import { TextArea } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { Loaded } from "../ui/states.tsx";
import { useChat } from "./chat.ts";
import { Conversation } from "./conversation.tsx";

const EXAMPLES = {
  table: "Job applicants, with their role, stage, interview date and a score",
  widget: "A chart of the to-dos that were added in the last two weeks",
};

/** The description starts a chat, so the assistant can ask back, and be told what to change. */
export default function Describing({ noun, onCancel }: { noun: keyof typeof EXAMPLES; onCancel(): void }) {
  const [id, setId] = useState<string>();
  if (id) return <Started id={id} />;
  const start = async ({ text }: Values) =>
    setId((await write("POST /chats", { text: `Create a ${noun}: ${text("description")}` })).id);
  return (
    <Form submit="Create" onCancel={onCancel} action={start}>
      <NoModel />
      <TextArea label="What should it hold?" name="description" placeholder={EXAMPLES[noun]} required autoFocus />
    </Form>
  );
}

const Started = ({ id }: { id: string }) => (
  <div className="-m-5 flex h-[min(28rem,70dvh)] flex-col">
    <Loaded query={useChat(id)}>{(chat) => <Conversation chat={chat} />}</Loaded>
  </div>
);
