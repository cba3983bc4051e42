import { Hash } from "lucide-react";
import { Commands } from "../../ui/commands.tsx";
import { useRooms } from "./rooms.tsx";

export default function RoomCommands({ query }: { query: string }) {
  const rooms = useRooms().data?.rooms ?? [];
  const commands = rooms.map(({ name }) => ({ label: name, icon: Hash, to: `/rooms/${name}` }));
  return <Commands title="Rooms" matching={query} commands={commands} />;
}
