import { useEffect, useEffectEvent } from "react";

/** Marks a conversation read up to its newest unread message, once the tab is where someone can see it. */
export function useMarkRead(newestUnread: number | undefined, mark: () => Promise<unknown>): void {
  // If that fails it stays unread, which is nothing to tell the reader about.
  const markIfSeen = useEffectEvent(() => document.hidden || mark().catch(() => {}));
  useEffect(() => {
    if (newestUnread === undefined) return;
    const listener = () => void markIfSeen();
    listener();
    document.addEventListener("visibilitychange", listener);
    return () => document.removeEventListener("visibilitychange", listener);
  }, [newestUnread]);
}
