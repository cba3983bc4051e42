import { useState } from "react";
import { useRead } from "../api/operations.ts";
import { type Config, textOf } from "../automations/reading.ts";
import { Checkbox, Select, TextArea, TextField } from "../ui/fields.tsx";
import { Notice } from "../ui/notice.tsx";

export default function BindingFields({ config }: { config: Config }) {
  const { data, error } = useRead("GET /slack/channels", {}, { changedBy: ["slack.connected"] });
  const [id, setId] = useState(textOf(config.channel_id));
  const [mode, setMode] = useState(textOf(config.mode ?? "mention"));
  // The saved channel stays on offer while Slack is away.
  const names = new Map(config.channel_id ? [[textOf(config.channel_id), textOf(config.channel_name)]] : []);
  for (const channel of data?.channels ?? []) names.set(channel.id, channel.name);

  return (
    <>
      {error && <Notice tone="warn">{error.message}</Notice>}
      <input type="hidden" name="channel_name" value={names.get(id) ?? ""} />
      <div className="grid gap-4 sm:grid-cols-2">
        <Select
          label="Channel"
          name="channel_id"
          hint="Those that the bot was invited to. Everyone there reads its answers."
          options={[["", "Choose…"], ...[...names].map(([each, name]) => [each, `#${name || each}`] as const)]}
          value={id}
          onChange={({ target }) => setId(target.value)}
          required
        />
        <Select
          label="The bot answers"
          name="mode"
          options={[
            ["mention", "When it is mentioned"],
            ["ambient", "Also unasked, when it can help"],
          ]}
          value={mode}
          onChange={({ target }) => setMode(target.value)}
        />
      </div>
      <div hidden={mode !== "ambient"} className="space-y-4">
        <TextArea
          label="When to speak unasked"
          name="participation_prompt"
          placeholder="Respond to a question that nobody has answered."
          hint="A small model reads each message with this, and stays silent if in doubt."
          defaultValue={textOf(config.participation_prompt)}
          maxLength={4000}
        />
        <TextField
          label="Model that decides"
          name="gate_model"
          placeholder="The utility model"
          defaultValue={textOf(config.gate_model)}
          spellCheck={false}
        />
        <Checkbox name="capture_messages" defaultChecked={config.capture_messages === true}>
          Keep the channel's messages in Incoming
        </Checkbox>
      </div>
    </>
  );
}
