import { useState } from "react";
import { useAgents } from "../../bus/members/roster.ts";
import { ToolPicker } from "../../hosted-agents/tool-picker.tsx";
import { useCollections } from "../../items/collection-picker.tsx";
import { CollectionPicker } from "../../items/parts.ts";
import { NoModel } from "../../runs/no-model.tsx";
import { Checkbox, TextArea } from "../../ui/fields.tsx";
import { textOf } from "../reading.ts";
import { type ActionKind, type ActionProps, fieldsNamed, fillingHint, Pick, useRecipients } from "./parts.tsx";

function AgentFields({ kind, config }: ActionProps) {
  const hosted = useAgents()?.filter(({ type }) => type === "hosted") ?? [];
  const [collections, setCollections] = useState((config.collections ?? []) as string[]);
  const [tools, setTools] = useState((config.tools ?? null) as string[] | null);
  const [isAllowed, setAllowed] = useState(config.allow_tools === true);
  return (
    <>
      <NoModel />
      <div className="grid gap-4 sm:grid-cols-2">
        <Pick
          label="Agent"
          field="agent"
          config={config}
          options={hosted.map(({ name }) => name)}
          whenNone="The assistant"
        />
        <Pick
          label="Send the answer to"
          field="report_to"
          config={config}
          options={useRecipients()}
          whenNone="Only the log"
        />
      </div>
      <TextArea
        label="Prompt"
        name="action.prompt"
        hint={`${fillingHint(kind)} A prompt with no placeholder is followed by the whole payload.`}
        defaultValue={textOf(config.prompt)}
        maxLength={20_000}
      />
      <fieldset hidden={useCollections().length === 0}>
        <legend className="mb-1.5 text-[13px] font-medium">Collections to work from</legend>
        <CollectionPicker whenNone="None" isMultiple picked={collections} onChange={setCollections} />
      </fieldset>
      {kind.type !== "schedule" && (
        <div>
          <Checkbox
            name="action.allow_tools"
            value="true"
            checked={isAllowed}
            onChange={({ target }) => setAllowed(target.checked)}
          >
            Allow tools when it is set off from outside
          </Checkbox>
          <p className="text-xs text-muted">
            Whoever writes such text can then try to steer the agent. Allow few tools.
          </p>
        </div>
      )}
      {(isAllowed || !kind.isOutside) && <ToolPicker picked={tools} onChange={setTools} />}
      <input type="hidden" name="action.collections" value={JSON.stringify(collections)} />
      <input type="hidden" name="action.tools" value={tools ? JSON.stringify(tools) : ""} />
    </>
  );
}

export const runAgent: ActionKind = {
  label: "Ask a hosted agent",
  Fields: AgentFields,
  read: fieldsNamed("agent", "prompt", "report_to", "collections", "tools", "allow_tools"),
};
