import { useNavigate } from "@tanstack/react-router";
import { Plus } from "lucide-react";
import { write } from "../api/operations.ts";
import { VisibilityField, visibilityIn } from "../items/parts.ts";
import { Button, type Look } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Select, TextField } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { TYPE_OPTIONS, TYPES, typeNamed } from "./types.ts";

export function NewArtifact({ collections, look = "primary" }: { collections: string[]; look?: Look }) {
  const navigate = useNavigate();
  async function create(values: Values) {
    const [title, type = "markdown"] = [values.text("title"), typeNamed(values.text("type"))];
    const content = TYPES[type].start(title);
    const { id } = await write("POST /artifacts", {
      title,
      type,
      content,
      visibility: visibilityIn(values),
      collections,
    });
    await navigate({ to: `/artifacts/${id}`, search: { edit: true } });
  }
  return (
    <Dialog
      title="New artifact"
      trigger={
        <Button look={look} icon={Plus}>
          New artifact
        </Button>
      }
    >
      {(close) => (
        <Form submit="Create" onCancel={close} action={create}>
          <TextField label="Title" name="title" maxLength={300} required autoFocus />
          <Select label="Type" name="type" options={TYPE_OPTIONS} />
          <VisibilityField />
        </Form>
      )}
    </Dialog>
  );
}
