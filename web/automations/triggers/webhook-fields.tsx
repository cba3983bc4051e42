import { useState } from "react";
import { Checkbox, Select, TextArea, TextField } from "../../ui/fields.tsx";
import { type Config, jsonText, matchText, textOf } from "../reading.ts";

export default function WebhookFields({ config }: { config: Config }) {
  const [auth, setAuth] = useState(textOf(config.auth ?? "secret"));
  const hasSecret = config.auth !== undefined && config.auth !== "none";
  return (
    <>
      <div className="grid gap-4 sm:grid-cols-2">
        <Select
          label="Who may call it"
          name="auth"
          options={[
            ["secret", "Whoever sends its secret"],
            ["github", "Whoever signs as GitHub does"],
            ["none", "Whoever knows its address"],
          ]}
          value={auth}
          onChange={({ target }) => setAuth(target.value)}
        />
        {auth !== "none" && (
          <TextField
            label="Secret"
            name="secret"
            placeholder={hasSecret ? "Stays as it is" : "One is made for you"}
            minLength={8}
            maxLength={200}
            spellCheck={false}
          />
        )}
      </div>
      <TextArea
        label="Only if"
        name="match"
        placeholder="workflow_run.conclusion = failure"
        hint="One field = value on each line. Other payloads are logged and skipped."
        defaultValue={matchText(config.match)}
        spellCheck={false}
      />
      <TextArea
        label="Payload schema"
        name="schema"
        hint="Optional, as a JSON Schema. A payload that does not fit is refused, with its faulty fields listed."
        defaultValue={jsonText(config.schema)}
        spellCheck={false}
      />
      <Checkbox name="respond" defaultChecked={config.respond === true}>
        Answer the caller with the result
      </Checkbox>
    </>
  );
}
