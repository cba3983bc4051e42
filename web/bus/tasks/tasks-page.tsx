import { ListChecks } from "lucide-react";
import { useState } from "react";
import { useList } from "../../api/operations.ts";
import { Select } from "../../ui/fields.tsx";
import { List, ShowMore } from "../../ui/list.tsx";
import { Page, Section } from "../../ui/page.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { inWords } from "../../ui/words.ts";
import { NewTask } from "../claims/new-task.tsx";
import { useMemberNames } from "../members/roster.ts";
import { useRooms } from "../rooms/rooms.tsx";
import { STATUSES } from "./status.tsx";
import { TaskRow } from "./task-row.tsx";

export default function TasksPage() {
  const [filter, setFilter] = useState({ assignee: "", room: "" });
  const members = useMemberNames();
  const rooms = useRooms().data?.rooms.map(({ name }) => [name, `#${name}`] as const) ?? [];
  const list = useList(
    "GET /tasks",
    { ...filter, limit: 100 },
    {
      rows: (page) => page.tasks,
      next: (page) => page.more && { offset: page.next_offset },
      changedBy: ["task"],
      everyMs: 60_000,
      keepPrevious: true,
    },
  );
  const isFiltered = filter.assignee !== "" || filter.room !== "";
  const bind = (field: keyof typeof filter) => ({
    hideLabel: true,
    value: filter[field],
    onChange: ({ target }: { target: { value: string } }) => setFilter({ ...filter, [field]: target.value }),
  });
  const none = (
    <Empty icon={ListChecks} title={isFiltered ? "No tasks match" : "No tasks yet"}>
      A mention makes a task, and so does each step of a plan that you approve.
    </Empty>
  );

  return (
    <Page title="Tasks" actions={<NewTask />}>
      {(isFiltered || Boolean(list.data?.length)) && (
        <div className="mb-4 grid grid-cols-2 gap-2 md:w-80">
          <Select label="Show the tasks of" options={[["", "Everyone"], ...members]} {...bind("assignee")} />
          <Select label="Show the tasks in" options={[["", "All rooms"], ...rooms]} {...bind("room")} />
        </div>
      )}
      <Loaded query={list} empty={none}>
        {(tasks) =>
          STATUSES.map((status) => {
            const rows = tasks.filter((task) => task.status === status);
            if (rows.length === 0) return null;
            return (
              <Section key={status} title={inWords(status)}>
                <List>
                  {rows.map((task) => (
                    <TaskRow key={task.id} task={task} />
                  ))}
                </List>
              </Section>
            );
          })
        }
      </Loaded>
      <ShowMore list={list} />
    </Page>
  );
}
