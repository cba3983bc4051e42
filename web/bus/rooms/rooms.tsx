import { Hash, Lock, Pause } from "lucide-react";
import { use } from "react";
import type { Output } from "../../api/client.ts";
import { useRead } from "../../api/operations.ts";
import { Count, HiddenAt, SidebarLink } from "../../ui/navigation.tsx";

export type Room = Output<"GET /rooms">["rooms"][number];

export const useRooms = () => useRead("GET /rooms", {}, { changedBy: ["room", "member"] });

export const useRoom = (name: string | null) => useRooms().data?.rooms.find((room) => room.name === name);

export const iconOf = ({ invite_only }: Room) => (invite_only ? Lock : Hash);

export function UnreadCount() {
  const rooms = useRooms().data?.rooms ?? [];
  return <Count value={rooms.reduce((sum, { unread }) => sum + unread, 0)} noun="unread" isQuiet />;
}

export function RoomShortcuts() {
  const rooms = useRooms().data?.rooms ?? [];
  const isHidden = use(HiddenAt)("/rooms");
  if (rooms.length === 0 || isHidden) return null;
  return (
    <div className="space-y-px">
      <p className="px-2.5 pb-1 text-xs font-medium text-muted">Rooms</p>
      {rooms.map((room) => (
        <SidebarLink key={room.name} to={`/rooms/${room.name}`} icon={iconOf(room)} label={room.name}>
          {room.paused && <Pause role="img" aria-label="Paused" className="size-3.5 text-warn" />}
          <Count value={room.unread} noun="unread" isQuiet />
        </SidebarLink>
      ))}
    </div>
  );
}
