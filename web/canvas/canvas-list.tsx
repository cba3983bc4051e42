import { useNavigate } from "@tanstack/react-router";
import { type Item, pathOf } from "../items/kind.ts";
import { ItemRow, ItemsPage, NewItem, VisibilityField, visibilityIn } from "../items/parts.ts";
import type { Items } from "../items/use-items.ts";
import { TextField } from "../ui/fields.tsx";
import type { Values } from "../ui/form.tsx";
import { List } from "../ui/list.tsx";

interface CanvasListProps<Row extends Item> {
  items: Items<Row>;
  about: string;
  create(input: { title: string; visibility: ReturnType<typeof visibilityIn>; collections: string[] }): Promise<Item>;
  sizeOf(row: Row): string;
}

/** The page that lists one kind of canvas. A new one opens at once. */
export function CanvasList<Row extends Item>({ items, about, create, sizeOf }: CanvasListProps<Row>) {
  const { kind, filter } = items;
  const navigate = useNavigate();
  async function start(values: Values) {
    const { collections } = filter;
    const { id } = await create({ title: values.text("title"), visibility: visibilityIn(values), collections });
    await navigate({ to: pathOf(kind, id) });
  }
  const actions = (
    <NewItem kind={kind} action={start}>
      <TextField label="Title" name="title" maxLength={300} required autoFocus />
      <VisibilityField />
    </NewItem>
  );
  return (
    <ItemsPage items={items} about={about} actions={actions}>
      {(rows) => (
        <List>
          {rows.map((row) => (
            <ItemRow key={row.id} item={row} to={pathOf(kind, row.id)} facts={<span>{sizeOf(row)}</span>} />
          ))}
        </List>
      )}
    </ItemsPage>
  );
}
