import { write } from "../api/operations.ts";
import { ItemRow, ItemsPage, NewItem, useItems, VisibilityField, visibilityIn } from "../items/parts.ts";
import type { Values } from "../ui/form.tsx";
import { List } from "../ui/list.tsx";
import { TermFields, termIn } from "./fields.tsx";
import { term } from "./index.ts";

export default function TermsPage() {
  const items = useItems(term, "GET /terms", {}, { rows: (page) => page.terms });
  const { collections } = items.filter;
  const create = (values: Values) =>
    write("POST /terms", { ...termIn(values), visibility: visibilityIn(values), collections });
  return (
    <ItemsPage
      items={items}
      about="Write down what your team's words and abbreviations mean, and agents will use them as you do."
      actions={
        <NewItem kind={term} action={create}>
          <TermFields />
          <VisibilityField />
        </NewItem>
      }
    >
      {(entries) => (
        <List>
          {entries.map((entry) => (
            <ItemRow key={entry.id} item={entry} to={`/terms/${entry.id}`} detail={entry.definition} />
          ))}
        </List>
      )}
    </ItemsPage>
  );
}
