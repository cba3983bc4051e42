import { useEffect, useRef, useState } from "react";
import { useMe } from "../api/session.ts";
import type { Todo } from "./arranging.ts";

/** As long as the `fade` animation. */
const NEWS_MS = 2500;

const changedAt = ({ updated_at }: Todo) => Date.parse(updated_at);

/** The ids of those that someone else has just added or changed. Only the server's times are compared. */
export function useNews(todos: Todo[] | undefined): string[] {
  const me = useMe().name;
  const seenUntil = useRef<number>(undefined);
  const [news, setNews] = useState<string[]>([]);

  useEffect(() => {
    if (!todos) return;
    const since = seenUntil.current;
    seenUntil.current = Math.max(since ?? 0, ...todos.map(changedAt));
    if (since === undefined) return;
    const fresh = todos.filter((todo) => changedAt(todo) > since && todo.updated_by !== me);
    if (fresh.length > 0) setNews((ids) => [...ids, ...fresh.map(({ id }) => id)]);
  }, [todos, me]);

  useEffect(() => {
    if (news.length === 0) return;
    const timer = setTimeout(() => setNews([]), NEWS_MS);
    return () => clearTimeout(timer);
  }, [news]);
  return news;
}
