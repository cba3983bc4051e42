import { ListChecks } from "lucide-react";
import { type BusEvent, type Feature, page } from "../../feature.ts";

const onTask = ({ data }: BusEvent, says: string) => ({ says, to: `/tasks/${data.code}` });

export const tasks: Feature = {
  pages: [page("/tasks", () => import("./tasks-page.tsx")), page("/tasks/$id", () => import("./task-page.tsx"))],
  navigation: [{ label: "Tasks", to: "/tasks", icon: ListChecks, key: "t", onTabBar: true }],
  reviews: { task: { label: "Task", icon: ListChecks, to: ({ subject }) => `/tasks/${subject}` } },
  hits: { task: { icon: ListChecks, to: (id) => `/tasks/${id}` } },
  activity: {
    "task.created": (event) => {
      const { code, assignee } = event.data;
      return onTask(event, `created ${code}${assignee ? ` for ${assignee}` : ""}`);
    },
    "task.updated": (event) => onTask(event, `updated ${event.data.code}, which is ${event.data.status}`),
    "task.unblocked": (event) => onTask(event, `unblocked ${event.data.code}`),
    "task.paused": null,
    "task.resumed": null,
  },
};
