import { useList } from "../../api/operations.ts";
import { Count } from "../../ui/navigation.tsx";

export const useThreads = () =>
  useList(
    "GET /threads",
    { limit: 50 },
    {
      rows: (page) => page.threads,
      next: (page) => page.more && { before: page.threads.at(-1)?.last_seq },
      changedBy: ["message", "thread"],
    },
  );

export const UnreadCount = () => (
  <Count value={useThreads().data?.filter(({ unread }) => unread).length} noun="unread" isQuiet />
);

/** "codex" in a thread of one's own, and "claude and codex" in others'. */
export const otherParties = (participants: string[], me: string) =>
  participants.filter((name) => name !== me).join(" and ") || me;
