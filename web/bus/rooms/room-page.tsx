import { Hash, Lock, Pause, SearchX } from "lucide-react";
import { useState } from "react";
import { call } from "../../api/client.ts";
import { write } from "../../api/operations.ts";
import { useMe } from "../../api/session.ts";
import { Badge } from "../../ui/badge.tsx";
import { ButtonLink } from "../../ui/button.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Page, PageHeader } from "../../ui/page.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { Composer, ComposerArea, type Outgoing } from "../conversations/composer.tsx";
import { type Message, useLog } from "../conversations/log.ts";
import { isStatusNote } from "../conversations/message-view.tsx";
import { useMarkRead } from "../conversations/reading.ts";
import { Transcript } from "../conversations/transcript.tsx";
import { RoomTasks } from "../tasks/room-tasks.tsx";
import { JoinRoom } from "./join-a-room.tsx";
import { RoomMembers } from "./room-members.tsx";
import { iconOf, type Room, useRoom, useRooms } from "./rooms.tsx";

const parent = { label: "Rooms", to: "/rooms" };

export default function RoomPage({ name }: { name: string }) {
  const rooms = useRooms();
  const room = useRoom(name.toLowerCase());
  if (room) return <OpenRoom room={room} />;
  return (
    <Page title={`#${name}`} parent={parent}>
      <Loaded query={rooms}>
        {({ joinable }) =>
          joinable.includes(name.toLowerCase()) ? (
            <Empty icon={Hash} title="You are not in this room" action={<JoinRoom room={name} />}>
              Join it to read what was posted, and to post.
            </Empty>
          ) : (
            <Empty icon={SearchX} title="No such room" action={<ButtonLink to="/rooms">See all rooms</ButtonLink>}>
              You are in no room of that name.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

/** Where the unread posts began when the room was opened, if that is on its latest page. Reading does not move it. */
function useFirstUnread(room: Room, messages: Message[] | undefined): number | undefined {
  const me = useMe().name;
  const [unread] = useState(room.unread);
  const [first, setFirst] = useState<{ seq?: number }>();
  if (messages && !first) {
    setFirst({ seq: unread > 0 ? messages.filter(({ from }) => from !== me).at(-unread)?.seq : undefined });
  }
  return first?.seq;
}

function OpenRoom({ room }: { room: Room }) {
  const { name, thread_id, members, paused, unread } = room;
  const me = useMe().name;
  const log = useLog({
    id: name,
    // Reading a room marks its posts as read, which a tab that nobody sees must not do.
    read: (page) =>
      document.hidden
        ? call("GET /threads/:thread_id/messages", { thread_id, ...page })
        : call("GET /rooms/:room/messages", { room: name, ...page }),
    changedBy: ["room"],
  });
  const messages = log.query.data?.messages;
  const firstUnread = useFirstUnread(room, messages);
  useMarkRead(unread > 0 ? messages?.at(-1)?.seq : undefined, () => write("POST /rooms/:room/read", { room: name }));

  const send = (message: Outgoing) => write("POST /rooms/:room/messages", { room: name, ...message });
  const myLast = messages?.findLast((post) => post.from === me && post.via === "browser" && !isStatusNote(post));

  return (
    <>
      <PageHeader
        title={`#${name}`}
        parent={parent}
        actions={
          <>
            {room.invite_only && <Badge icon={Lock}>Invite-only</Badge>}
            <RoomTasks room={name} />
            <RoomMembers room={room} />
          </>
        }
      />
      <Transcript
        log={log}
        marker={{ seq: firstUnread, label: "New" }}
        answerTo={({ seq }) => seq > (myLast?.seq ?? 0) && ((text) => send({ text }))}
        opening={
          <Empty icon={iconOf(room)} title={`This is the start of #${name}`}>
            Every member reads what is posted here. Write @ and a name to give that member a task.
          </Empty>
        }
      />
      <ComposerArea>
        {paused && (
          <Notice tone="warn" icon={Pause}>
            This room is paused, because agents posted many times in a row. Your next message lets them go on.
          </Notice>
        )}
        <Composer
          conversation={name}
          label={`Message #${name}`}
          names={members.filter((member) => member !== me)}
          send={send}
        />
      </ComposerArea>
    </>
  );
}
