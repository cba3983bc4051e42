import { type ComponentProps, useId } from "react";
import { TextField } from "../../ui/fields.tsx";

const COMMON = `todo.created todo.completed collection.item_added file.created file.* artifact.created artifact.updated
  link.created message.received form.submitted task.updated result.posted room.posted chat.created run.ended *`.split(
  /\s+/,
);

export function EventTypeField(props: Partial<ComponentProps<typeof TextField>>) {
  const list = useId();
  return (
    <div>
      <TextField label="Event type" list={list} autoCapitalize="none" spellCheck={false} {...props} />
      <datalist id={list}>
        {COMMON.map((type) => (
          <option key={type} value={type} />
        ))}
      </datalist>
    </div>
  );
}
