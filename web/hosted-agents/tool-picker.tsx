import { useState } from "react";
import { useRead } from "../api/operations.ts";
import { Checkbox, Select, TextField } from "../ui/fields.tsx";
import { Loaded } from "../ui/states.tsx";
import { plural } from "../ui/words.ts";

interface Props {
  /** Null for all. */
  picked: string[] | null;
  onChange(tools: string[] | null): void;
}

export const ToolPicker = ({ picked, onChange }: Props) => (
  <div className="space-y-2">
    <Select
      label="Tools"
      hint="It never has more rights than the member who asks it."
      options={[
        ["all", "All tools"],
        ["chosen", picked ? `Only these: ${plural(picked.length, "tool")}` : "Only some"],
      ]}
      value={picked ? "chosen" : "all"}
      onChange={({ target }) => onChange(target.value === "all" ? null : [])}
    />
    {picked && <Choices picked={picked} onChange={onChange} />}
  </div>
);

/** `label__*` takes in all of an MCP server's tools, those that it adds later too. */
const entriesFor = ({ name, kind }: { name: string; kind: string }) =>
  kind === "mcp" ? [`${name.split("__")[0]}__*`, name] : [name];

function Choices({ picked, onChange }: Props & { picked: string[] }) {
  const [text, setText] = useState("");
  // Those picked at the start come first. A tick moves nothing.
  const [leading] = useState(picked);
  const toggle = (name: string) =>
    onChange(picked.includes(name) ? picked.filter((other) => other !== name) : [...picked, name]);
  return (
    <div className="space-y-2 rounded-lg border p-3">
      <TextField
        label="Find a tool"
        hideLabel
        placeholder="Find a tool…"
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      <Loaded query={useRead("GET /tools", {}, { changedBy: ["tool", "mcp_server"] })}>
        {({ tools }) => (
          <div className="grid max-h-64 gap-x-4 overflow-y-auto font-mono text-[12.5px] sm:grid-cols-2">
            {[...new Set([...leading, ...tools.flatMap(entriesFor)])]
              .filter((name) => name.includes(text.trim().toLowerCase().replaceAll(" ", "_")))
              .map((name) => (
                <Checkbox key={name} checked={picked.includes(name)} onChange={() => toggle(name)}>
                  {name}
                </Checkbox>
              ))}
          </div>
        )}
      </Loaded>
    </div>
  );
}
