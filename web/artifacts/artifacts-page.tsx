import { useNavigate } from "@tanstack/react-router";
import { KeyRound, Plus } from "lucide-react";
import { useState } from "react";
import { write } from "../api/operations.ts";
import { ItemRow, ItemsPage, useItems, VisibilityField, visibilityIn } from "../items/parts.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Select, TextField } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { List } from "../ui/list.tsx";
import { artifact } from "./index.ts";
import { type ArtifactType, labelOf, TYPE_OPTIONS, TYPES, typeNamed } from "./types.ts";

export default function ArtifactsPage() {
  const [type, setType] = useState<ArtifactType>();
  const items = useItems(artifact, "GET /artifacts", { type }, { rows: (page) => page.artifacts });
  return (
    <ItemsPage
      items={items}
      actions={<NewArtifact collections={items.filter.collections} />}
      about="Documents, code and interactive pages that you and your agents write, and can share by a link."
      isFiltered={type !== undefined}
      filters={
        <Select
          label="Type"
          hideLabel
          options={[["", "All types"], ...TYPE_OPTIONS]}
          value={type ?? ""}
          onChange={({ target }) => setType(typeNamed(target.value))}
        />
      }
    >
      {(rows) => (
        <List>
          {rows.map((row) => (
            <ItemRow
              key={row.id}
              item={row}
              to={`/artifacts/${row.id}`}
              lead={<TypeIcon type={row.type} />}
              facts={<span>{labelOf(row)}</span>}
            >
              {row.has_password && row.view_url && (
                <KeyRound role="img" aria-label="Needs a password" className="text-muted" />
              )}
            </ItemRow>
          ))}
        </List>
      )}
    </ItemsPage>
  );
}

function TypeIcon({ type }: { type: ArtifactType }) {
  const Icon = TYPES[type].icon;
  return (
    <span className="rounded-lg bg-wash p-2.5 text-muted max-sm:hidden">
      <Icon />
    </span>
  );
}

function NewArtifact({ collections }: { collections: string[] }) {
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
        <Button look="primary" icon={Plus}>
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
