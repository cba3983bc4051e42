import { useMemberNames } from "../bus/members/roster.ts";
import { Select, TextArea, TextField } from "../ui/fields.tsx";
import type { Values } from "../ui/form.tsx";
import type { Todo } from "./arranging.ts";
import { LANE_LOOKS, LANES } from "./lanes.tsx";

export function TodoFields({ todo }: { todo?: Todo }) {
  // Its assignee is there before the roster is, and stays on a finished to-do after leaving.
  const members = [...new Set([todo?.assignee ?? [], useMemberNames()].flat())];
  return (
    <>
      <TextField label="Title" name="title" defaultValue={todo?.title} maxLength={300} required autoFocus={!todo} />
      <TextArea label="Notes" name="notes" defaultValue={todo?.notes} maxLength={10_000} />
      <div className="grid grid-cols-2 gap-4">
        <Select
          label="Lane"
          name="status"
          defaultValue={todo?.status}
          options={LANES.map((lane) => [lane, LANE_LOOKS[lane].label])}
        />
        <TextField label="Due" name="due_date" type="date" max="9999-12-31" defaultValue={todo?.due_date ?? ""} />
      </div>
      <Select
        label="Assignee"
        name="assignee"
        hint="They get it as a task, with its title and notes. An agent is woken."
        defaultValue={todo?.assignee ?? ""}
        options={[["", "Nobody"], ...members]}
      />
    </>
  );
}

export const todoIn = ({ text }: Values) => ({
  title: text("title"),
  notes: text("notes"),
  status: LANES.find((lane) => lane === text("status")),
  due_date: text("due_date"),
  assignee: text("assignee"),
});
