import { Plus } from "lucide-react";
import type { Output } from "../api/client.ts";
import { useRead, write } from "../api/operations.ts";
import { Button } from "../ui/button.tsx";
import { Confirm, Dialog } from "../ui/dialog.tsx";
import { NameField, Select, TextArea, TextField } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { List, Row } from "../ui/list.tsx";
import { Section } from "../ui/page.tsx";
import { EmptyRow, Loaded } from "../ui/states.tsx";
import { jsonIn } from "./code.ts";

type HttpTool = Output<"GET /http-tools">["tools"][number];

const EXAMPLE = '{ "properties": { "city": { "type": "string" } }, "required": ["city"] }';

export function HttpTools() {
  const read = useRead("GET /http-tools", {}, { changedBy: ["tool"] });
  const add = (
    <Dialog title="New HTTP tool" isWide trigger={<Button icon={Plus}>New HTTP tool</Button>}>
      {(close) => <ToolForm close={close} />}
    </Dialog>
  );
  const empty = <EmptyRow>Turn any URL into a tool, with arguments that you describe.</EmptyRow>;
  return (
    <Section title="HTTP tools" aside={add}>
      <Loaded query={{ ...read, data: read.data?.tools }} empty={empty}>
        {(tools) => (
          <List>
            {tools.map((tool) => (
              <Row
                key={tool.name}
                title={<span className="font-mono text-[13px] wrap-anywhere">{tool.name}</span>}
                detail={<span className="wrap-anywhere">{`${tool.method} ${tool.url}`}</span>}
              >
                <Dialog title={tool.name} isWide trigger={<Button label={`Edit ${tool.name}`}>Edit</Button>}>
                  {(close) => <ToolForm tool={tool} close={close} />}
                </Dialog>
              </Row>
            ))}
          </List>
        )}
      </Loaded>
    </Section>
  );
}

function headersIn(text: string): Record<string, string> {
  const lines = text.split("\n").filter((line) => line.trim() !== "");
  return Object.fromEntries(
    lines.map((line) => {
      const [, name, value] = /^\s*([\w-]+)\s*:(.*)$/s.exec(line) ?? [];
      if (value === undefined) throw new Error(`Write each header as Name: value. "${line}" is not.`);
      return [name, value.trim()];
    }),
  );
}

function ToolForm({ tool, close }: { tool?: HttpTool; close(): void }) {
  async function save({ text }: Values) {
    await write(tool ? "PATCH /http-tools/:name" : "POST /http-tools", {
      name: tool?.name ?? text("name"),
      description: text("description"),
      method: text("method"),
      url: text("url"),
      headers: headersIn(text("headers")),
      input_schema: jsonIn(text("input_schema"), "The arguments"),
    });
    close();
  }
  const remove = tool && (
    <Confirm
      verb="Delete"
      what={tool.name}
      action={() => write("DELETE /http-tools/:name", { name: tool.name }).then(close)}
    >
      Nobody can call it any more. To keep it, switch it off instead.
    </Confirm>
  );
  const headers = Object.entries(tool?.headers ?? {}).map(([name, value]) => `${name}: ${value}`);
  return (
    <Form submit="Save" action={save} onCancel={close} beside={remove}>
      {!tool && <NameField />}
      <TextField
        label="Description"
        name="description"
        hint="What it does and when to call it. A model has nothing else to go by."
        defaultValue={tool?.description}
        maxLength={2000}
        required
      />
      <div className="grid gap-4 sm:grid-cols-[8rem_1fr]">
        <Select
          label="Method"
          name="method"
          options={["POST", "GET", "PUT", "PATCH", "DELETE"]}
          defaultValue={tool?.method}
        />
        <TextField
          label="URL"
          name="url"
          hint="{city} stands for that argument. The others go as JSON, or for GET and DELETE in the query."
          defaultValue={tool?.url}
          spellCheck={false}
          required
        />
      </div>
      <TextArea
        label="Headers"
        name="headers"
        placeholder="Authorization: Bearer {{vault:name}}"
        hint="One on each line. Keep keys under Secrets."
        defaultValue={headers.join("\n")}
        spellCheck={false}
      />
      <TextArea
        label="Arguments"
        name="input_schema"
        placeholder={EXAMPLE}
        hint="As a JSON Schema."
        defaultValue={tool && JSON.stringify(tool.input_schema, null, 2)}
        spellCheck={false}
      />
    </Form>
  );
}
