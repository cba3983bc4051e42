import { Commands } from "../../ui/commands.tsx";
import { iconOf, useRooms } from "./rooms.tsx";

export default function RoomCommands({ query }: { query: string }) {
  const rooms = useRooms().data?.rooms ?? [];
  const commands = rooms.map((room) => ({ label: room.name, icon: iconOf(room), to: `/rooms/${room.name}` }));
  return <Commands title="Rooms" matching={query} commands={commands} />;
}
