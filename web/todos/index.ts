import { SquareCheckBig } from "lucide-react";
import { type ItemKind, page } from "../feature.ts";
import { itemFeature } from "../items/kind.ts";

export const todo: ItemKind = {
  name: "todo",
  noun: "to-do",
  label: "To-dos",
  to: "/todos",
  icon: SquareCheckBig,
  key: "o",
};

export const todos = itemFeature(todo, {
  pages: [page("/todos", () => import("./todos-page.tsx")), page("/todos/$id", () => import("./todo-page.tsx"))],
});
