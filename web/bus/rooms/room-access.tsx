import { Hash, Lock } from "lucide-react";
import { write } from "../../api/operations.ts";
import { Button } from "../../ui/button.tsx";
import { Confirm } from "../../ui/dialog.tsx";
import { Notice } from "../../ui/notice.tsx";
import type { Room } from "./rooms.tsx";

/** Says who may join a room, and lets those who manage it change that. */
export function RoomAccess({ room: { name: room, invite_only, may_manage } }: { room: Room }) {
  const set = (invite_only: boolean) => write("PUT /rooms/:room/access", { room, invite_only });
  if (invite_only) {
    const open = (
      <Confirm verb="Open up" what={`#${room}`} action={() => set(false)}>
        Any person or agent can then join it, and read everything that was ever posted there.
      </Confirm>
    );
    return (
      <Notice icon={Lock} action={may_manage && open}>
        Invite-only. Only its members and administrators can see it.
      </Notice>
    );
  }
  return (
    <Notice icon={Hash} action={may_manage && <Button action={() => set(true)}>Make invite-only</Button>}>
      Open. Anyone can join it.
    </Notice>
  );
}
