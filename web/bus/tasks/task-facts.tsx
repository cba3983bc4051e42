import { Link } from "@tanstack/react-router";
import { Facts } from "../../ui/list.tsx";
import { Time } from "../../ui/time.tsx";
import { RoomLink } from "../rooms/room-link.tsx";
import type { Task } from "./status.tsx";

export const TaskFacts = ({ task }: { task: Task }) => (
  <Facts>
    <span>{task.code}</span>
    {task.room && <RoomLink room={task.room} />}
    {task.plan_id ? (
      <Link to={`/plans/${task.plan_id}`} className="hover:text-ink hover:underline">
        Step of a plan
      </Link>
    ) : (
      <span title="No person approved this in a plan" className="text-warn">
        Unplanned
      </span>
    )}
    {task.todo_id && (
      <Link to={`/todos/${task.todo_id}`} className="hover:text-ink hover:underline">
        From a to-do
      </Link>
    )}
    {task.waiting_on.length > 0 && <span>waits on {task.waiting_on.join(", ")}</span>}
    {task.lease_ends_at ? (
      <span>
        claim ends <Time at={task.lease_ends_at} />
      </span>
    ) : (
      <Time at={task.updated_at} />
    )}
  </Facts>
);
