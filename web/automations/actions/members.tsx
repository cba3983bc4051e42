import { useMemberNames } from "../../bus/members/roster.ts";
import { Checkbox, TextArea, TextField } from "../../ui/fields.tsx";
import { textOf } from "../reading.ts";
import {
  type ActionKind,
  type ActionProps,
  fieldsNamed,
  fillingHint,
  Pick,
  useRecipients,
  useRoomNames,
} from "./parts.tsx";

const MessageFields = ({ kind, config }: ActionProps) => (
  <>
    <Pick label="To" field="to" config={config} options={useRecipients()} />
    <TextArea
      label="Message"
      name="action.text"
      hint={fillingHint(kind)}
      defaultValue={textOf(config.text)}
      maxLength={4000}
      required
    />
    <Checkbox name="action.kind" value="note" defaultChecked={config.kind === "note"}>
      It needs no answer
    </Checkbox>
  </>
);

const TaskFields = ({ kind, config }: ActionProps) => (
  <>
    <div className="grid gap-4 sm:grid-cols-2">
      <Pick label="Assignee" field="assignee" config={config} options={useMemberNames()} whenNone="Whoever claims it" />
      <Pick label="Room" field="room" config={config} options={useRoomNames()} whenNone="None" />
    </div>
    <TextField label="Title" name="action.title" defaultValue={textOf(config.title)} maxLength={200} required />
    <TextArea
      label="Details"
      name="action.text"
      hint={fillingHint(kind)}
      defaultValue={textOf(config.text)}
      maxLength={4000}
    />
  </>
);

export const sendMessage: ActionKind = {
  label: "Send a message",
  Fields: MessageFields,
  read: fieldsNamed("to", "text", "kind"),
};

export const assignTask: ActionKind = {
  label: "Assign a task",
  Fields: TaskFields,
  read: fieldsNamed("assignee", "room", "title", "text"),
};
