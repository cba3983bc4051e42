import { Plus } from "lucide-react";
import { write } from "../api/operations.ts";
import { ItemRow, ItemsPage, useItems, VisibilityField, visibilityIn } from "../items/parts.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Form } from "../ui/form.tsx";
import { List } from "../ui/list.tsx";
import { TermFields, termIn } from "./fields.tsx";
import { term } from "./index.ts";

export default function TermsPage() {
  const items = useItems(term, "GET /terms", {}, { rows: (page) => page.terms });
  return (
    <ItemsPage
      items={items}
      actions={<NewTerm collections={items.filter.collections} />}
      about="Write down what your team's words and abbreviations mean, and agents will use them as you do."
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

const NewTerm = ({ collections }: { collections: string[] }) => (
  <Dialog
    title="New term"
    trigger={
      <Button look="primary" icon={Plus}>
        New term
      </Button>
    }
  >
    {(close) => (
      <Form
        submit="Add"
        onCancel={close}
        action={(values) =>
          write("POST /terms", { ...termIn(values), visibility: visibilityIn(values), collections }).then(close)
        }
      >
        <TermFields />
        <VisibilityField />
      </Form>
    )}
  </Dialog>
);
