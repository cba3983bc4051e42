import { useNavigate } from "@tanstack/react-router";
import { Pencil, Plus, Users } from "lucide-react";
import { refreshAll } from "../api/cache.ts";
import { call, hasCode } from "../api/client.ts";
import { write } from "../api/operations.ts";
import { useAddress } from "../ui/address.ts";
import { Badge } from "../ui/badge.tsx";
import { Button, ButtonLink } from "../ui/button.tsx";
import { Confirm, Dialog } from "../ui/dialog.tsx";
import { TextField } from "../ui/fields.tsx";
import { Form } from "../ui/form.tsx";
import { Page, PageHeader } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { BesideArtifact, useOpenArtifact } from "./artifact-panel.tsx";
import { CHATS, type Chat, isTeamThread, useChat } from "./chat.ts";
import { Conversation } from "./conversation.tsx";
import { People } from "./people.tsx";

export default function ChatPage({ id }: { id: string }) {
  const read = useChat(id);
  const panel = useOpenArtifact();
  const [{ at }] = useAddress<"at">();
  const chat = read.data;
  if (!chat || hasCode(read.error, "not_found")) {
    return (
      <Page title="Chat" parent={CHATS}>
        <Loaded query={read}>{() => null}</Loaded>
      </Page>
    );
  }
  const actions = (
    <>
      {isTeamThread(chat) && (
        <span className="flex max-md:hidden">
          <Badge icon={Users}>Team thread</Badge>
        </span>
      )}
      <div className="flex">
        <People chat={chat} />
        {chat.can_manage && <Manage chat={chat} />}
        <ButtonLink look="quiet" to="/chats/new" icon={Plus} label="New chat" />
      </div>
    </>
  );
  return (
    <BesideArtifact panel={panel}>
      <PageHeader title={chat.title} parent={CHATS} actions={actions} />
      <Conversation chat={chat} panel={panel} found={typeof at === "number" ? at : undefined} />
    </BesideArtifact>
  );
}

function Manage({ chat: { id, title } }: { chat: Chat }) {
  const navigate = useNavigate();
  async function remove() {
    await call("DELETE /chats/:id", { id });
    // Before the refresh, in which this page would ask after a chat that is gone.
    await navigate({ to: CHATS.to });
    await refreshAll();
  }
  const removal = (
    <span className="ml-auto">
      <Confirm verb="Delete" what="this chat" action={remove}>
        Its messages go for good, for everyone in it. Its files and artifacts stay.
      </Confirm>
    </span>
  );
  return (
    <Dialog title="Rename or delete" trigger={<Button look="quiet" icon={Pencil} label="Rename or delete" />}>
      {(close) => (
        <Form
          submit="Save"
          onCancel={close}
          beside={removal}
          action={({ text }) => write("PATCH /chats/:id", { id, title: text("title") }).then(close)}
        >
          <TextField label="Title" name="title" defaultValue={title} maxLength={200} required autoFocus />
        </Form>
      )}
    </Dialog>
  );
}
