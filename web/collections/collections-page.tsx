import { useRead, write } from "../api/operations.ts";
import { all } from "../features.ts";
import { ItemCard, ItemGrid, ItemsPage, NewItem, useItems, VisibilityField, visibilityIn } from "../items/parts.ts";
import type { Values } from "../ui/form.tsx";
import { collection } from "./index.ts";
import { type Collection, CollectionFields, collectionIn, sizeInWords } from "./parts.tsx";

export default function CollectionsPage() {
  const changedBy = all("kinds").map(({ name }) => name);
  const items = useItems(collection, "GET /collections", {}, { rows: (page) => page.collections, changedBy });
  const create = (values: Values) =>
    write("POST /collections", { ...collectionIn(values), visibility: visibilityIn(values) });
  return (
    <ItemsPage
      items={items}
      about="Gather what belongs to one project or topic, and an agent can read all of it in one call."
      actions={
        <NewItem kind={collection} action={create}>
          <CollectionFields />
          <VisibilityField />
        </NewItem>
      }
      bulk={(selected) => <CombinedSize selected={selected} />}
    >
      {(rows) => (
        <ItemGrid>
          {rows.map((row) => (
            <ItemCard
              key={row.id}
              item={row}
              to={`/collections/${row.id}`}
              detail={
                <>
                  <span className="block text-ink">{sizeInWords(row)}</span>
                  {row.description}
                </>
              }
            />
          ))}
        </ItemGrid>
      )}
    </ItemsPage>
  );
}

function CombinedSize({ selected }: { selected: Collection[] }) {
  const { data } = useRead(
    "GET /collection-size",
    { collections: selected.map(({ id }) => id) },
    { keepPrevious: true },
  );
  return data && <span className="self-center px-1 text-[13px] text-muted">{sizeInWords(data)}</span>;
}
