import { defineFeature } from "#runtime";
import { deletion, restoration } from "#workspace/items";
import { assignment } from "./assignment.ts";
import { todo } from "./kind.ts";
import { getTodo, listTodos } from "./reading.ts";
import { completeTodo, createTodo, updateTodo } from "./writing.ts";

export { Lane, todo } from "./kind.ts";
export { presentTodos, Todo } from "./schema.ts";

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
  reactions: assignment,
});
