import { useRead } from "../api/operations.ts";
import { Count } from "../ui/navigation.tsx";

export function UnreadChats() {
  const { data } = useRead("GET /chats", { unread: true, limit: 9 }, { changedBy: ["chat"] });
  return <Count value={data?.more ? "9+" : data?.chats.length} noun="unread" isQuiet />;
}
