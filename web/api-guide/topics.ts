import { FileText, Folder, type LucideIcon, SquareCheckBig, Workflow } from "lucide-react";
import type { Request } from "./curl.ts";

interface Topic {
  /** Its routes start with this. */
  id: string;
  label: string;
  icon: LucideIcon;
  about: string;
  /** They run in this order as they are: a later one names by its title what an earlier one made. */
  examples: (Request & { does: string })[];
}

// Their titles are ones that no real item has, since an example shares or deletes what it names.
export const TOPICS: [Topic, ...Topic[]] = [
  {
    id: "artifacts",
    label: "Artifacts",
    icon: FileText,
    about: "Markdown, code, text and HTML pages. In a path, name one by its id or by its exact title.",
    examples: [
      {
        does: "Save a document in a collection",
        method: "POST",
        path: "/artifacts",
        body: { title: "API example", content: "Never restart both servers at once.", collection: "Examples" },
      },
      { does: "List a collection's artifacts", path: "/artifacts?collection=Examples&include=content" },
      {
        does: "Share one with the workspace",
        method: "PATCH",
        path: "/artifacts/API%20example",
        body: { visibility: "workspace" },
      },
      { does: "Move one to the trash", method: "DELETE", path: "/artifacts/API%20example" },
    ],
  },
  {
    id: "todos",
    label: "To-dos",
    icon: SquareCheckBig,
    about: "With an assignee, a to-do is also a task. In a path, name one by its id or by its exact title.",
    examples: [
      {
        does: "Add a to-do",
        method: "POST",
        path: "/todos",
        body: { title: "API example", status: "next", collection: "Examples" },
      },
      { does: "List what is open, by due date", path: "/todos?status=open&sort=due" },
      { does: "Tick one off", method: "PATCH", path: "/todos/API%20example", body: { done: true } },
      { does: "Move one to the trash", method: "DELETE", path: "/todos/API%20example" },
    ],
  },
  {
    id: "files",
    label: "Files",
    icon: Folder,
    about: "To upload a file of your own, drop the echo and write -F 'file=@report.pdf'.",
    examples: [
      {
        does: "Upload a file",
        method: "POST",
        path: "/files",
        file: { name: "api-example.txt", text: "Backups run at night." },
      },
      { does: "List files", path: "/files?q=example" },
      { does: "Download one", path: "/files/api-example.txt/content" },
      {
        does: "Get a link that lasts an hour",
        method: "POST",
        path: "/files/share",
        body: { ids: ["api-example.txt"], lasts: "hour" },
      },
      { does: "Move one to the trash", method: "DELETE", path: "/files/api-example.txt" },
    ],
  },
  {
    id: "run-tool",
    label: "Run tools",
    icon: Workflow,
    about:
      "Call any tool with no model, alone or in a chain of up to 10. {{prev.field}} is part of the result before. A step that fails stops the chain.",
    examples: [
      { does: "List the tools", path: "/run-tool/list" },
      { does: "Run one", method: "POST", path: "/run-tool", body: { tool: "search", input: { query: "backups" } } },
      {
        does: "Run a chain that is safe to retry",
        method: "POST",
        path: "/run-tool",
        headers: { "Idempotency-Key": "first-chain" },
        body: {
          steps: [
            { tool: "create_artifact", input: { title: "Chain example", content: "To be written." } },
            { tool: "create_todo", input: { title: "Finish {{prev.title}}", notes: "It is {{prev.id}}." } },
          ],
        },
      },
    ],
  },
];
