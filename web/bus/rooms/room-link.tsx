import { Link } from "@tanstack/react-router";

export const RoomLink = ({ room }: { room: string }) => (
  <Link to={`/rooms/${room}`} className="hover:text-ink hover:underline">
    #{room}
  </Link>
);
