import { useMutation } from "@tanstack/react-query";
import { write } from "../api/operations.ts";
import type { Todo } from "../todos/arranging.ts";
import { Due } from "../todos/facts.tsx";
import { QuickAdd } from "../todos/quick-add.tsx";
import { Avatar } from "../ui/avatar.tsx";
import { CoverLink, List } from "../ui/list.tsx";
import { EmptyRow } from "../ui/states.tsx";
import { toast, toastError } from "../ui/toast.tsx";

function OpenTodo({ todo: { id, title, status, due_date, assignee }, today }: { todo: Todo; today: string }) {
  const { mutate, isPending } = useMutation({
    mutationFn: () => write("POST /todos/:id/complete", { id }),
    onSuccess: () => toast(`Done: ${title}`, () => write("PATCH /todos/:id", { id, status })),
    onError: toastError,
  });
  return (
    <li className="relative flex items-center gap-3 px-4 py-2.5 hover:bg-wash/50">
      <label className="relative z-10 -m-3 flex cursor-pointer p-3">
        <input
          type="checkbox"
          aria-label={`Complete ${title}`}
          checked={isPending}
          onChange={() => isPending || mutate()}
          className="size-4 cursor-pointer accent-action"
        />
      </label>
      <span className={`min-w-0 flex-1 truncate ${isPending ? "text-muted line-through" : ""}`}>
        <CoverLink to={`/todos/${id}`}>{title}</CoverLink>
      </span>
      {assignee && (
        <span role="img" aria-label={`Assigned to ${assignee}`} className="flex">
          <Avatar name={assignee} size="tiny" />
        </span>
      )}
      {due_date && <Due day={due_date} today={today} />}
    </li>
  );
}

export const OpenTodos = ({ todos, today }: { todos: Todo[]; today: string }) => (
  <div className="space-y-2">
    <List>
      {todos.map((todo) => (
        <OpenTodo key={todo.id} todo={todo} today={today} />
      ))}
    </List>
    {todos.length === 0 && <EmptyRow>Nothing is open.</EmptyRow>}
    <QuickAdd collections={[]} mayBeHidden />
  </div>
);
