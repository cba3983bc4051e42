import { write } from "../../api/operations.ts";
import { useMe } from "../../api/session.ts";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { List, Row } from "../../ui/list.tsx";
import { MemberAvatar, PresenceLine } from "../members/presence.tsx";
import { useMemberNames } from "../members/roster.ts";
import type { Room } from "./rooms.tsx";

const FACES = 4;

export function RoomMembers({ room: { name: room, members } }: { room: Room }) {
  const { is_admin } = useMe();
  const everyone = useMemberNames();
  const trigger = (
    <Button look="quiet" label={`Members: ${members.length}`}>
      {members.slice(0, FACES).map((name) => (
        <MemberAvatar key={name} name={name} size="small" />
      ))}
      <span className="ml-1">{members.length}</span>
    </Button>
  );
  return (
    <Dialog title={`Members of #${room}`} trigger={trigger}>
      {() => (
        <List isBare>
          {everyone.map((agent) => {
            const isIn = members.includes(agent);
            const route = isIn ? "DELETE /rooms/:room/members/:agent" : "POST /rooms/:room/members";
            const verb = isIn ? "Remove" : "Add";
            return (
              <Row
                key={agent}
                lead={<MemberAvatar name={agent} />}
                title={agent}
                detail={isIn ? <PresenceLine name={agent} /> : "Not in this room"}
              >
                {(is_admin || !isIn) && (
                  <Button
                    look={isIn ? "plain" : "primary"}
                    label={`${verb} ${agent}`}
                    action={() => write(route, { room, agent })}
                  >
                    {verb}
                  </Button>
                )}
              </Row>
            );
          })}
        </List>
      )}
    </Dialog>
  );
}
