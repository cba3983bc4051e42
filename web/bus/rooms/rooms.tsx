import { Hash, Pause } from "lucide-react";
import type { Output } from "../../api/client.ts";
import { useRead } from "../../api/operations.ts";
import { Count, SidebarLink } from "../../ui/navigation.tsx";

export type Room = Output<"GET /rooms">["rooms"][number];

export const useRooms = () => useRead("GET /rooms", {}, { changedBy: ["room", "member"] });

export const useRoom = (name: string | null) => useRooms().data?.rooms.find((room) => room.name === name);

export function UnreadCount() {
  const rooms = useRooms().data?.rooms ?? [];
  return <Count value={rooms.reduce((sum, { unread }) => sum + unread, 0)} noun="unread" isQuiet />;
}

export function RoomShortcuts() {
  const rooms = useRooms().data?.rooms ?? [];
  if (rooms.length === 0) return null;
  return (
    <div className="space-y-px">
      <p className="px-2.5 pb-1 text-xs font-medium text-muted">Rooms</p>
      {rooms.map(({ name, unread, paused }) => (
        <SidebarLink key={name} to={`/rooms/${name}`} icon={Hash} label={name}>
          {paused && <Pause role="img" aria-label="Paused" className="size-3.5 text-warn" />}
          <Count value={unread} noun="unread" isQuiet />
        </SidebarLink>
      ))}
    </div>
  );
}
