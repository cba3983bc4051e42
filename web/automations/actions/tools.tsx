import { useId, useState } from "react";
import { useRead } from "../../api/operations.ts";
import { useCollections } from "../../items/collection-picker.tsx";
import { CodeBlock } from "../../ui/code-block.tsx";
import { Select, TextArea, TextField } from "../../ui/fields.tsx";
import { type Config, jsonText, readJson, textOf } from "../reading.ts";
import { type ActionKind, type ActionProps, fieldsNamed, fillingHint } from "./parts.tsx";

export interface Schema {
  type?: string;
  required?: string[];
  enum?: unknown[];
  properties?: Record<string, Schema>;
}

const BLANKS: Config = { string: "…", integer: 1, number: 1, boolean: true, array: [], object: {} };

/** A value that fits, with only what is required. */
export const exampleOf = ({ properties = {}, required = [] }: Schema): Config =>
  Object.fromEntries(
    required.map((name) => [name, properties[name]?.enum?.[0] ?? BLANKS[properties[name]?.type ?? "string"]]),
  );

export const useRunnableTools = () =>
  useRead("GET /run-tool/list", {}, { changedBy: ["tool", "mcp_server", "function"] }).data?.tools ?? [];

function ToolFields({ kind, config }: ActionProps) {
  const tools = useRunnableTools();
  const [name, setName] = useState(textOf(config.tool));
  const tool = tools.find((each) => each.name === name);
  const schema: Schema = tool?.input_schema ?? {};
  const fields = Object.entries(schema.properties ?? {}).map(
    ([field, { type }]) => `${field}${schema.required?.includes(field) ? "" : "?"}: ${type}`,
  );
  return (
    <>
      <Select
        label="Tool"
        name="action.tool"
        hint={tool?.description}
        options={[["", "Choose…"], ...new Set([name, ...tools.map((each) => each.name)].filter(Boolean).sort())]}
        value={name}
        onChange={({ target }) => setName(target.value)}
        required
      />
      {fields.length > 0 && <CodeBlock label="its fields">{fields.join(", ")}</CodeBlock>}
      <TextArea
        label="Input"
        name="action.input"
        hint={`As JSON. ${fillingHint(kind)} Left empty, the whole payload is the input.`}
        placeholder={tool && JSON.stringify(exampleOf(schema))}
        defaultValue={jsonText(config.input)}
        spellCheck={false}
      />
    </>
  );
}

function CollectionFields({ config }: ActionProps) {
  const list = useId();
  return (
    <>
      <TextField
        label="Collection"
        name="action.collection"
        hint="The item that it is about is filed there. If there is none, the payload is kept as an artifact. A new name makes a collection."
        defaultValue={textOf(config.collection)}
        list={list}
        required
      />
      <datalist id={list}>
        {useCollections().map(({ id, name }) => (
          <option key={id} value={name} />
        ))}
      </datalist>
    </>
  );
}

export const runTool: ActionKind = {
  label: "Call a tool",
  Fields: ToolFields,
  read: (text) => ({ tool: text("tool"), input: readJson("The input", text("input")) }),
};

export const addToCollection: ActionKind = {
  label: "File into a collection",
  Fields: CollectionFields,
  read: fieldsNamed("collection"),
};
