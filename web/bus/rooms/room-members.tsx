import { useNavigate } from "@tanstack/react-router";
import { refreshAll } from "../../api/cache.ts";
import { call } from "../../api/client.ts";
import { write } from "../../api/operations.ts";
import { useMe } from "../../api/session.ts";
import { Button } from "../../ui/button.tsx";
import { Confirm, Dialog } from "../../ui/dialog.tsx";
import { List, Row } from "../../ui/list.tsx";
import { MemberAvatar, PresenceLine } from "../members/presence.tsx";
import { useMemberNames } from "../members/roster.ts";
import { RoomAccess } from "./room-access.tsx";
import type { Room } from "./rooms.tsx";

const FACES = 4;

export function RoomMembers({ room }: { room: Room }) {
  const { name, members } = room;
  const everyone = useMemberNames();
  const trigger = (
    <Button look="quiet" label={`Members: ${members.length}`}>
      {members.slice(0, FACES).map((member) => (
        <MemberAvatar key={member} name={member} size="small" />
      ))}
      <span className="ml-1">{members.length}</span>
    </Button>
  );
  return (
    <Dialog title={`Members of #${name}`} trigger={trigger}>
      {() => (
        <div className="space-y-5">
          <RoomAccess room={room} />
          <List isBare>
            {everyone.map((agent) => (
              <Row
                key={agent}
                lead={<MemberAvatar name={agent} />}
                title={agent}
                detail={members.includes(agent) ? <PresenceLine name={agent} /> : "Not in this room"}
              >
                <MembershipButton room={room} agent={agent} />
              </Row>
            ))}
          </List>
        </div>
      )}
    </Dialog>
  );
}

function MembershipButton({
  room: { name: room, members, invite_only, may_manage },
  agent,
}: {
  room: Room;
  agent: string;
}) {
  const navigate = useNavigate();
  const isMe = useMe().name === agent;
  const isIn = members.includes(agent);

  async function leave() {
    await call("DELETE /rooms/:room/members/:agent", { room, agent });
    // Before the refresh, in which this page would ask after a room that it may no longer read.
    await navigate({ to: "/rooms" });
    await refreshAll();
  }

  if (isIn && isMe) {
    return (
      <Confirm verb="Leave" what={`#${room}`} action={leave}>
        {invite_only ? "To come back, you must be added again." : "You can join it again at any time."}
      </Confirm>
    );
  }
  if (isIn && !may_manage) return null;
  const route = isIn ? "DELETE /rooms/:room/members/:agent" : "POST /rooms/:room/members";
  const verb = isIn ? "Remove" : "Add";
  return (
    <Button look={isIn ? "plain" : "primary"} label={`${verb} ${agent}`} action={() => write(route, { room, agent })}>
      {verb}
    </Button>
  );
}
