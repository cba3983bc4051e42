import { useMutation } from "@tanstack/react-query";
import type { Input } from "../../api/client.ts";
import { write } from "../../api/operations.ts";
import { Select } from "../../ui/fields.tsx";
import { toast, toastError } from "../../ui/toast.tsx";
import { inWords } from "../../ui/words.ts";
import { useMemberNames } from "../members/roster.ts";
import { useRoom } from "../rooms/rooms.tsx";
import { STATUSES, type Status, type Task } from "./status.tsx";

/** `wanted` is what was chosen, for as long as the server has yet to answer. */
function useUpdate({ id }: Task) {
  const { mutate, isPending, variables } = useMutation({
    mutationFn: (change: Omit<Input<"POST /tasks/:id">, "id">) => write("POST /tasks/:id", { id, ...change }),
    onSuccess: ({ remark }) => remark && toast(remark),
    onError: toastError,
  });
  return { update: mutate, wanted: isPending ? variables : undefined };
}

export function StatusSelect({ task }: { task: Task }) {
  const { update, wanted } = useUpdate(task);
  return (
    <Select
      label={`Status of ${task.code}`}
      hideLabel
      options={STATUSES.map((status) => [status, inWords(status)] as const)}
      value={wanted?.status ?? task.status}
      onChange={({ target }) => update({ status: target.value as Status })}
    />
  );
}

export function AssigneeSelect({ task }: { task: Task }) {
  const { update, wanted } = useUpdate(task);
  const everyone = useMemberNames();
  const candidates = useRoom(task.room)?.members ?? everyone;
  return (
    <Select
      label={`Assignee of ${task.code}`}
      hideLabel
      options={task.assignee ? [...new Set([...candidates, task.assignee])] : [["", "Nobody"], ...candidates]}
      value={wanted?.assignee ?? task.assignee ?? ""}
      onChange={({ target }) => update({ assignee: target.value })}
    />
  );
}
