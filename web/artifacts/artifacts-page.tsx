import { KeyRound } from "lucide-react";
import { useState } from "react";
import { ContextMeter } from "../chats/meter.tsx";
import { useCollections } from "../items/collection-picker.tsx";
import { ItemRow, ItemsPage, useItems } from "../items/parts.ts";
import { Select } from "../ui/fields.tsx";
import { List } from "../ui/list.tsx";
import { artifact } from "./index.ts";
import { NewArtifact } from "./new-artifact.tsx";
import { type ArtifactType, labelOf, TYPE_OPTIONS, TYPES, typeNamed } from "./types.ts";

export default function ArtifactsPage() {
  const [type, setType] = useState<ArtifactType>();
  const items = useItems(artifact, "GET /artifacts", { type }, { rows: (page) => page.artifacts });
  const picked = useCollections().find(({ id }) => items.filter.collections.includes(id));
  return (
    <ItemsPage
      items={items}
      actions={<NewArtifact collections={items.filter.collections} />}
      about="Documents, code and interactive pages that you and your agents write, and can share by a link."
      isFiltered={type !== undefined}
      above={picked && picked.item_count > 0 && <ContextMeter tokens={picked.tokens} />}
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
