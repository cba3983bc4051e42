import { Link } from "@tanstack/react-router";
import { Release } from "../claims/release.tsx";
import { AssigneeSelect, StatusSelect } from "./controls.tsx";
import { StatusIcon, type Task } from "./status.tsx";
import { TaskFacts } from "./task-facts.tsx";

export const TaskRow = ({ task }: { task: Task }) => (
  <li className="grid grid-cols-[auto_1fr] items-center gap-x-3 gap-y-2 px-4 py-3 lg:grid-cols-[auto_1fr_auto]">
    <StatusIcon status={task.status} />
    <div className="min-w-0">
      <Link to={`/tasks/${task.code}`} className="line-clamp-2 font-medium hover:underline">
        {task.title}
      </Link>
      <TaskFacts task={task} />
    </div>
    <div className="flex items-center gap-2 max-lg:col-start-2">
      <Release task={task} />
      <div className="grid flex-1 grid-cols-2 gap-2 max-lg:-order-1 md:w-60 md:flex-none">
        <AssigneeSelect task={task} />
        <StatusSelect task={task} />
      </div>
    </div>
  </li>
);
