import { write } from "../api/operations.ts";
import { NewItem, VisibilityField, visibilityIn } from "../items/parts.ts";
import { Select, TextArea, TextField } from "../ui/fields.tsx";
import type { Values } from "../ui/form.tsx";
import { inboundMessage } from "./index.ts";
import { SOURCE_NAMES, SOURCES, sourceNamed } from "./sources.ts";

export function NewMessage({ collections }: { collections: string[] }) {
  const save = (values: Values) =>
    write("POST /inbound-messages", {
      source: sourceNamed(values.text("source")),
      from: values.text("from"),
      subject: values.text("subject"),
      text: values.text("text"),
      visibility: visibilityIn(values),
      collections,
    });
  return (
    <NewItem kind={{ ...inboundMessage, noun: "entry" }} action={save}>
      <TextField label="Subject" name="subject" maxLength={500} autoFocus />
      <TextArea label="Text" name="text" hint="It is kept here, and sent to nobody." maxLength={100_000} required />
      <div className="grid gap-4 sm:grid-cols-2">
        <TextField label="From" name="from" maxLength={500} />
        <Select
          label="Came by"
          name="source"
          defaultValue="manual"
          options={SOURCE_NAMES.map((name) => [name, SOURCES[name].label])}
        />
      </div>
      <VisibilityField />
    </NewItem>
  );
}
