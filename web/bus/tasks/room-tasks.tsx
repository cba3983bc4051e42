import { ListChecks } from "lucide-react";
import { useList } from "../../api/operations.ts";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { List, ShowMore } from "../../ui/list.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { TaskRow } from "./task-row.tsx";

/** The button in a room's header, and the panel that it opens. */
export function RoomTasks({ room }: { room: string }) {
  const trigger = (
    <Button look="quiet" icon={ListChecks} label={`Tasks of #${room}`}>
      <span className="max-sm:hidden">Tasks</span>
    </Button>
  );
  return (
    <Dialog isWide title={`Tasks of #${room}`} trigger={trigger}>
      {() => <Tasks room={room} />}
    </Dialog>
  );
}

function Tasks({ room }: { room: string }) {
  const list = useList(
    "GET /tasks",
    { room, limit: 100 },
    { rows: (page) => page.tasks, next: (page) => page.more && { offset: page.next_offset }, changedBy: ["task"] },
  );
  const none = (
    <Empty icon={ListChecks} title="No tasks yet">
      Write @ and a name in this room to give that member one.
    </Empty>
  );
  return (
    <>
      <Loaded query={list} empty={none}>
        {(tasks) => (
          <List>
            {tasks.map((task) => (
              <TaskRow key={task.id} task={task} />
            ))}
          </List>
        )}
      </Loaded>
      <ShowMore list={list} />
    </>
  );
}
