import { createContext, use, useState } from "react";
import { write } from "../api/operations.ts";
import { toast, toastError } from "../ui/toast.tsx";
import { type Move, moved, type Todo } from "./arranging.ts";

/** What every view works with. */
interface Desk {
  todos: Todo[];
  /** In the workspace's time zone, whatever the browser's. */
  today: string;
  /** The ids of those that someone else has just changed. */
  news: string[];
  move(id: string, move: Move): Promise<boolean>;
}

export const DeskContext = createContext<Desk | undefined>(undefined);

export function useDesk(): Desk {
  const desk = use(DeskContext);
  if (!desk) throw new Error("A view of to-dos needs a desk.");
  return desk;
}

const send = (id: string, { status, due_date, assignee, beside }: Move) =>
  write("PATCH /todos/:id", {
    id,
    status,
    due_date: due_date ?? undefined,
    assignee: assignee ?? undefined,
    clear: [due_date === null && ("due_date" as const), assignee === null && ("assignee" as const)].filter(
      (field) => field !== false,
    ),
    ...(beside && { [beside.side]: beside.todo.id }),
  });

/** A move shows at once, and is taken back if the server refuses it. */
export function useMoves(saved: Todo[]): Pick<Desk, "todos" | "move"> {
  const [pending, setPending] = useState<{ id: string; move: Move }[]>([]);
  return {
    todos: saved.map((todo) =>
      pending.reduce((shown, { id, move }) => (id === todo.id ? moved(shown, move) : shown), todo),
    ),
    async move(id, move) {
      const entry = { id, move };
      const before = saved.find((todo) => todo.id === id);
      setPending((all) => [...all, entry]);
      try {
        await send(id, move);
        // It has just left the place where it could be unticked.
        if (move.status === "done" && before) toast(`Done: ${before.title}`, () => send(id, { status: before.status }));
        return true;
      } catch (error) {
        toastError(error as Error);
        return false;
      } finally {
        setPending((all) => all.filter((other) => other !== entry));
      }
    },
  };
}
