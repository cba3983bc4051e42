import { useNavigate } from "@tanstack/react-router";
import type { ComponentType, ReactNode } from "react";
import {
  DropIndicator,
  type DropItem,
  type DroppableCollectionInsertDropEvent,
  GridList,
  isTextDropItem,
  useDragAndDrop,
} from "react-aria-components";
import type { Move, Todo } from "./arranging.ts";
import { useDesk } from "./desk.ts";
import type { EntryProps } from "./entries.tsx";

const DRAGGED = "application/x-agent-bus-todo";

interface PileProps {
  label: string;
  todos: Todo[];
  Entry: ComponentType<EntryProps>;
  /** What becomes of a to-do that is dropped here. Without it, none can be. */
  drop?: Move | undefined;
  /** Its order is the manual one, so a drop also chooses a place. */
  isOrdered?: boolean;
  empty?: string;
  className?: string;
}

/** To-dos that can be dragged to another pile, with a pointer, a finger or the keyboard. */
export function Pile({ label, todos, Entry, drop, isOrdered, empty, className = "" }: PileProps) {
  const { move } = useDesk();
  const navigate = useNavigate();
  const find = (id: unknown) => todos.find((todo) => todo.id === id);

  function beside({ key, dropPosition }: DroppableCollectionInsertDropEvent["target"]): Move["beside"] {
    const todo = find(key);
    return todo && { side: dropPosition === "before" ? "before" : "after", todo };
  }
  async function receive([item]: DropItem[], place: Move["beside"]) {
    const id = item && isTextDropItem(item) ? await item.getText(DRAGGED) : undefined;
    if (id && !find(id)) void move(id, { ...drop, beside: place });
  }
  const last = todos.at(-1);

  const { dragAndDropHooks } = useDragAndDrop({
    getItems: (ids) => [...ids].map((id) => ({ [DRAGGED]: String(id), "text/plain": find(id)?.title ?? "" })),
    getAllowedDropOperations: () => ["move"],
    acceptedDragTypes: [DRAGGED],
    ...(drop && {
      onRootDrop: ({ items }) => receive(items, isOrdered && last ? { side: "after", todo: last } : undefined),
    }),
    ...(drop && isOrdered && { onInsert: ({ items, target }) => receive(items, beside(target)) }),
    ...(isOrdered && {
      onReorder({ keys: [id], target }) {
        if (id !== target.key) void move(String(id), { beside: beside(target) });
      },
    }),
    renderDropIndicator: (target) => (
      <DropIndicator target={target} className="relative z-3 outline-link data-drop-target:outline-1" />
    ),
  });

  return (
    <GridList
      aria-label={label}
      dragAndDropHooks={dragAndDropHooks}
      onAction={(id) => void navigate({ to: `/todos/${id}` })}
      renderEmptyState={(): ReactNode => <p className="px-2 py-3 text-center text-xs text-muted">{empty}</p>}
      className={`-outline-offset-2 outline-link data-drop-target:bg-action/6 data-drop-target:outline-2 ${className}`}
    >
      {todos.map((todo, index) => (
        <Entry key={todo.id} todo={todo} {...(isOrdered && { above: todos[index - 1], below: todos[index + 1] })} />
      ))}
    </GridList>
  );
}
