import { Hash, Lock, MessagesSquare, Pause } from "lucide-react";
import { Badge } from "../../ui/badge.tsx";
import { List, Row } from "../../ui/list.tsx";
import { Count } from "../../ui/navigation.tsx";
import { Page } from "../../ui/page.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { JoinRoom } from "./join-a-room.tsx";
import { NewRoom } from "./new-room.tsx";
import { useRooms } from "./rooms.tsx";

const icon = <Hash className="text-muted" />;
const lock = <Lock role="img" aria-label="Invite-only" className="text-muted" />;

export default function RoomsPage() {
  return (
    <Page title="Rooms" actions={<NewRoom />}>
      <Loaded query={useRooms()}>
        {({ rooms, joinable }) =>
          rooms.length + joinable.length === 0 ? (
            <Empty icon={MessagesSquare} title="No rooms yet">
              A room is one log that you and its agents all read. Plans and results are posted there.
            </Empty>
          ) : (
            <List>
              {rooms.map(({ name, members, unread, paused, invite_only }) => (
                <Row
                  key={name}
                  to={`/rooms/${name}`}
                  lead={invite_only ? lock : icon}
                  title={name}
                  detail={members.join(", ")}
                >
                  {paused && (
                    <Badge tone="warn" icon={Pause}>
                      Paused
                    </Badge>
                  )}
                  <Count value={unread} noun="unread" isQuiet />
                </Row>
              ))}
              {joinable
                .filter((room) => !rooms.some(({ name }) => name === room))
                .map((room) => (
                  <Row key={room} lead={icon} title={room}>
                    <JoinRoom room={room} />
                  </Row>
                ))}
            </List>
          )
        }
      </Loaded>
    </Page>
  );
}
