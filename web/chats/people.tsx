import { useNavigate } from "@tanstack/react-router";
import { Users } from "lucide-react";
import { refreshAll } from "../api/cache.ts";
import { call } from "../api/client.ts";
import { write } from "../api/operations.ts";
import { useMe } from "../api/session.ts";
import { MemberAvatar } from "../bus/members/presence.tsx";
import { useRoster } from "../bus/members/roster.ts";
import { Button } from "../ui/button.tsx";
import { Confirm, Dialog } from "../ui/dialog.tsx";
import { Checkboxes, TextField } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { List, Row } from "../ui/list.tsx";
import { Notice } from "../ui/notice.tsx";
import { CHATS, type Chat, isTeamThread } from "./chat.ts";

const usePeople = () =>
  (useRoster().data?.agents ?? []).filter(({ type }) => type === "person").map(({ name }) => name);

const Alone = () => <Notice>Nobody else is here yet. An administrator invites others under People.</Notice>;

export function NewTeamThread() {
  const me = useMe().name;
  const others = usePeople().filter((name) => name !== me);
  const navigate = useNavigate();
  async function create({ text, ticked }: Values) {
    const members = ticked("members");
    if (members.length === 0) throw new Error("Choose at least one person.");
    const { id } = await write("POST /chats", { title: text("title"), members });
    await navigate({ to: `/chats/${id}` });
  }
  return (
    <Dialog title="New team thread" trigger={<Button icon={Users}>Team thread</Button>}>
      {(close) =>
        others.length === 0 ? (
          <Alone />
        ) : (
          <Form submit="Start" onCancel={close} action={create}>
            <TextField label="Title" name="title" maxLength={200} required autoFocus />
            <Checkboxes label="People" name="members" options={others} ticked={[]} />
          </Form>
        )
      }
    </Dialog>
  );
}

export function People({ chat }: { chat: Chat }) {
  const { members, owner, agent } = chat;
  const isMine = useMe().name === owner;
  const people = usePeople();
  const shown = isMine ? people : members;
  const trigger = (
    <Button look="quiet" icon={Users} label={isTeamThread(chat) ? `People: ${members.length}` : "People"}>
      {isTeamThread(chat) ? members.length : undefined}
    </Button>
  );
  return (
    <Dialog title="People in this chat" trigger={trigger}>
      {() => (
        <div className="space-y-5">
          <p className="text-muted">
            {isMine
              ? `Whoever you add can read all that is here, including what ${agent} quoted from your private items.`
              : `Only ${owner} adds people.`}{" "}
            In a team thread, {agent} answers only on @{agent}, and reads only what is shared with the workspace.
          </p>
          <List isBare>
            {shown.map((name) => (
              <Row key={name} lead={<MemberAvatar name={name} />} title={name} detail={name === owner && "Started it"}>
                {name !== owner && <Membership chat={chat} name={name} />}
              </Row>
            ))}
          </List>
          {isMine && people.length === 1 && <Alone />}
        </div>
      )}
    </Dialog>
  );
}

function Membership({ chat: { id, members, can_manage }, name }: { chat: Chat; name: string }) {
  const navigate = useNavigate();
  const isMe = useMe().name === name;
  const isIn = members.includes(name);

  async function leave() {
    await call("DELETE /chats/:id/members/:name", { id, name });
    // Before the refresh, in which this page would ask after a chat that it may no longer read.
    await navigate({ to: CHATS.to });
    await refreshAll();
  }

  if (isMe) {
    return (
      <Confirm verb="Leave" what="this thread" action={leave}>
        To come back, you must be added again.
      </Confirm>
    );
  }
  if (!can_manage) return null;
  const verb = isIn ? "Remove" : "Add";
  const route = isIn ? "DELETE /chats/:id/members/:name" : "POST /chats/:id/members";
  return (
    <Button look={isIn ? "plain" : "primary"} label={`${verb} ${name}`} action={() => write(route, { id, name })}>
      {verb}
    </Button>
  );
}
