import { write } from "../../api/operations.ts";
import { Button } from "../../ui/button.tsx";
import type { Task } from "../tasks/status.tsx";

/** Hands a task back to its room, for anyone there to claim. A plan's step can only be reassigned. */
export function Release({ task: { id, code, room, plan_id, assignee, status } }: { task: Task }) {
  if (room === null || plan_id !== null || assignee === null || status === "done") return null;
  return (
    <Button look="quiet" label={`Release ${code}`} action={() => write("POST /tasks/:id/release", { id })}>
      Release
    </Button>
  );
}
