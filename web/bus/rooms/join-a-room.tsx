import { MessagesSquare } from "lucide-react";
import { write } from "../../api/operations.ts";
import { Button, ButtonLink } from "../../ui/button.tsx";
import { Notice } from "../../ui/notice.tsx";
import { useRooms } from "./rooms.tsx";

export const JoinRoom = ({ room }: { room: string }) => (
  <Button label={`Join ${room}`} action={() => write("POST /rooms/:room/join", { room })}>
    Join
  </Button>
);

/** For a newcomer, whose queue stays empty until they are in a room. */
export function JoinARoom() {
  const { data } = useRooms();
  if (data?.rooms.length !== 0 || data.joinable.length === 0) return null;
  return (
    <Notice icon={MessagesSquare} action={<ButtonLink to="/rooms">See the rooms</ButtonLink>}>
      You are in no room yet. Join one to follow its work, and to decide its plans and results.
    </Notice>
  );
}
