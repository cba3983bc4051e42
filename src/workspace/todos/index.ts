import { defineFeature, on } from "#runtime";
import { announce, deletion, itemSaved, restoration } from "#workspace/items";
import { assignment } from "./assignment.ts";
import { type TodoData, todo } from "./kind.ts";
import { getTodo, listTodos } from "./reading.ts";
import { completeTodo, createTodo, updateTodo } from "./writing.ts";

export { Lane, todo } from "./kind.ts";
export { presentTodos, Todo } from "./schema.ts";

/** By whichever way it got there, for those who listen for just that. */
const announceCompletion = on(itemSaved, (change, { before, item }) => {
  const isDone = (state?: typeof item) => state?.kind === todo.name && (state.data as TodoData).status === "done";
  if (isDone(item) && !isDone(before)) announce(change, todo, "completed", item);
});

export const todos = defineFeature({
  kinds: [todo],
  operations: [
    createTodo,
    getTodo,
    listTodos,
    updateTodo,
    completeTodo,
    deletion(todo, "delete_todo", "DELETE /todos/:id"),
    restoration(todo, "restore_todo", "POST /todos/:id/restore"),
  ],
  reactions: [...assignment, announceCompletion],
});
