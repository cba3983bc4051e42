import type { ComponentProps } from "react";
import { Avatar } from "../../ui/avatar.tsx";
import { Time } from "../../ui/time.tsx";
import { useTaskInHand } from "../tasks/status.tsx";
import { useMember } from "./roster.ts";

function usePresence(name: string) {
  const member = useMember(name);
  const task = useTaskInHand(name);
  if (!member) return { word: "Revoked" };
  if (member.paused) return { word: "Paused", dot: "bg-red" };
  // It needs no connection, and is there whenever the server is.
  if (member.type === "hosted") return task ? { word: "Working", dot: "bg-amber" } : { word: "Ready", dot: "bg-green" };
  const lastSeen = member.online ? null : member.last_seen;
  if (member.status === "busy" || task) return { word: "Working", dot: "bg-amber", lastSeen };
  if (!member.online) return { word: lastSeen ? "Offline" : "Not connected yet", dot: "bg-edge", lastSeen };
  return member.status === "away" ? { word: "Away", dot: "bg-edge" } : { word: "Online", dot: "bg-green" };
}

export const MemberAvatar = (props: ComponentProps<typeof Avatar>) => (
  <Avatar {...props} dot={usePresence(props.name).dot} />
);

export function PresenceLine({ name }: { name: string }) {
  const { word, lastSeen } = usePresence(name);
  return (
    <span>
      {word}
      {lastSeen && (
        <>
          , last seen <Time at={lastSeen} />
        </>
      )}
    </span>
  );
}
